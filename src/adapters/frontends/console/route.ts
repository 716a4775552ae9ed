import { Shared } from './shared-value.js'

/** What follows the `#`, so that the page works under any base path: `#/tree/12?open=14`. */
export interface Route {
  readonly view: string
  /** What follows the view: mostly an id. */
  readonly subject: string
  readonly query: Readonly<Record<string, string | undefined>>
}

type Query = Readonly<Record<string, string | number | undefined>>

function readRoute(): Route {
  const [path = '', ...search] = location.hash.slice(1).split('?')
  const [, view, subject = ''] = path.split('/')
  const query = Object.fromEntries(new URLSearchParams(search.join('?')))
  return { view: view || 'overview', subject, query }
}

export const route = new Shared(readRoute())
addEventListener('hashchange', () => route.set(readRoute()))

export function linkTo(view: string, subject?: string | number | null, query: Query = {}): string {
  const given = Object.entries(query).flatMap(([key, value]) =>
    value === undefined ? [] : [[key, String(value)]],
  )
  const search = new URLSearchParams(given).toString()
  return `#/${view}${subject ? `/${subject}` : ''}${search && `?${search}`}`
}

/** The present view, with some of its query changed. */
export function linkWith(query: Query): string {
  const { view, subject, query: present } = route.value
  return linkTo(view, subject, { ...present, ...query })
}

/** Opens a Creative beside the overview, for one who is there; else beside the tree. */
export function linkToTask(id: number): string {
  return route.value.view === 'overview'
    ? linkWith({ open: id })
    : linkTo('tree', null, { open: id })
}

export function go(link: string): void {
  location.hash = link
}

export function idIn(text: string | undefined): number | undefined {
  return /^[1-9]\d{0,14}$/.test(text ?? '') ? Number(text) : undefined
}
