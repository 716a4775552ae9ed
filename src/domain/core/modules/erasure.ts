import type { TableSchema } from '../../../ports/index.js'
import { isRecord } from '../text/json.js'
import type { ErasedPerson } from './erased-person.js'

type Request =
  { readonly trash: true } | { readonly messageId: number } | { readonly person: ErasedPerson }

/** What one purge erases for good. The `condemn` hooks fill it, and the `purge` hooks read it. */
export class Erasure {
  readonly creativeIds = new Set<number>()
  /** The Creatives that stay, but lose what an erased person wrote in them; and the links to those. */
  readonly rewrittenIds = new Set<number>()
  readonly topicIds = new Set<number>()
  readonly messageIds = new Set<number>()
  /** Those of `messageIds` that go only because they repeat something condemned. */
  readonly copyIds = new Set<number>()
  /** By module: how it tells that a call of one of its commands holds condemned text. */
  readonly recognisers = new Map<string, Recogniser>()
  private readonly others = new Map<string, Set<number>>()

  /** Set when a person is erased. Every row that names them has to stop doing so. */
  readonly person?: ErasedPerson

  constructor(readonly request: Request) {
    if ('person' in request) this.person = request.person
  }

  /** The Creatives whose text must be left in no copy. */
  quotedIds(): ReadonlySet<number> {
    return this.rewrittenIds.size === 0
      ? this.creativeIds
      : new Set([...this.creativeIds, ...this.rewrittenIds])
  }

  /** The rows of another table that hold condemned text. Its module deletes or blanks them. */
  idsIn(schema: TableSchema): Set<number> {
    const ids = this.others.get(schema.name) ?? new Set()
    this.others.set(schema.name, ids)
    return ids
  }

  get size(): number {
    const all = [
      this.creativeIds,
      this.rewrittenIds,
      this.topicIds,
      this.messageIds,
      ...this.others.values(),
    ]
    return all.reduce((sum, ids) => sum + ids.size, 0)
  }
}

/** What else a module erased or ended, counted by a plural such as `approvals`. */
export type AlsoErased = Readonly<Record<string, number>>

/** A call as a journal, an approval or a `once` key keeps it. The last keeps no arguments. */
export interface KeptCall {
  readonly arguments?: unknown
  readonly answer: unknown
}

/**
 * It goes by the ids that stand beside a text wherever it can: the text may have been edited since,
 * or be as common as "ok".
 */
export type Recogniser = (call: KeptCall) => boolean | Promise<boolean>

export async function holdsCondemned({ recognisers }: Erasure, call: KeptCall): Promise<boolean> {
  for (const recognise of recognisers.values()) if (await recognise(call)) return true
  return false
}

export function isAmong(ids: ReadonlySet<number>, id: unknown): boolean {
  return typeof id === 'number' && ids.has(id)
}

/** Whether such a string is in the value, at any depth. */
export function holdsText(json: unknown, isWanted: (text: string) => boolean): boolean {
  if (Array.isArray(json)) return json.some((item) => holdsText(item, isWanted))
  if (isRecord(json)) return holdsText(Object.values(json), isWanted)
  return typeof json === 'string' && isWanted(json)
}

/** Whether a string in the value has one of the ids as the first group of the global pattern. */
export function namesAny(json: unknown, pattern: RegExp, ids: ReadonlySet<number>): boolean {
  const names = (text: string) => [...text.matchAll(pattern)].some(([, id]) => ids.has(Number(id)))
  return ids.size > 0 && holdsText(json, names)
}

export function asRows(ids: Iterable<number>): { id: number }[] {
  return Array.from(ids, (id) => ({ id }))
}
