/**
 * What the access rule needs to know of a Creative. `path` names its ancestors from the root
 * down, as `/3/17/`. It starts with `inbox` in an inbox, and with `trash` in the trash.
 */
export interface Place {
  readonly id: number
  readonly path: string
  readonly owner_id: number
}

export const TOP_PATH = '/'
export const INBOX_PATH = 'inbox/'
export const TRASH = 'trash'

export function ancestorIds({ path }: Pick<Place, 'path'>): number[] {
  return path.split('/').slice(1, -1).map(Number)
}

/** The place itself and then its ancestors, nearest first. */
export function chainOf(place: Place): number[] {
  return [place.id, ...ancestorIds(place).reverse()]
}

/** The path of the children. */
export function pathUnder(parent: Place | undefined): string {
  return parent ? `${parent.path}${parent.id}/` : TOP_PATH
}

export function parentPlace({ path, owner_id }: Place): Place | undefined {
  const id = ancestorIds({ path }).at(-1)
  return id === undefined ? undefined : { id, owner_id, path: path.slice(0, -`${id}/`.length) }
}

export function isWithin(place: Place, top: Place): boolean {
  return place.id === top.id || place.path.startsWith(pathUnder(top))
}

export function isInbox(place: Place): boolean {
  return place.path === INBOX_PATH
}

export function isInInbox(place: Place): boolean {
  return place.path.includes(INBOX_PATH)
}

export function isTrashed(place: Pick<Place, 'path'>): boolean {
  return place.path.startsWith(TRASH)
}
