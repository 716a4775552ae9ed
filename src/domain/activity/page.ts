import {
  budgetTooSmall,
  type EventKind,
  eventLog,
  isGap,
  type LoggedEvent,
  type Scope,
  toJson,
} from '../core/index.js'
import { withinIds } from '../events/index.js'
import type { Deed } from './deed.js'
import { type PlacedDeed, type Subject, tell } from './tell.js'

/** A page looks at no more events than these, however few of them the caller may see. */
const STRETCHES = [100, 300, 600]

/** So many events are looked at for those that share a millisecond with the end of a stretch. */
const NEIGHBOURS = 20

/** What an answer takes beside its tasks, at most. */
const FRAME = 320

export interface TaskActivity extends Subject {
  /** Oldest first. */
  readonly deeds: readonly Deed[]
}

/** The part of the log that is left to read, backwards. */
export interface Span {
  /** Only events with a higher seq, and from this time on. */
  readonly after: number
  readonly since: number
  /** The seq to start at, and how many of its deeds were on the pages before. */
  readonly from?: number
  readonly skip: number
  /** The seq of the newest deed on the pages before. */
  readonly newest?: number
}

export interface Wanted {
  readonly span: Span
  readonly under: number | undefined
  readonly limit: number
  readonly maxChars: number
}

export interface Page {
  readonly tasks: readonly TaskActivity[]
  readonly newest: number | undefined
  readonly rest?: Span
  /** The span reaches back to where the log lacks its beginning. */
  readonly gap?: LoggedEvent
}

export async function readPage(
  scope: Scope,
  kinds: readonly EventKind[],
  wanted: Wanted,
): Promise<Page> {
  const { found, unread, gap } = await findDeeds(scope, kinds, wanted)
  const shown = fitting(found.slice(0, wanted.limit), wanted)
  const span = { ...wanted.span, newest: wanted.span.newest ?? shown[0]?.deed.seq }
  const page = { tasks: grouped(shown), newest: span.newest }

  const from = found[shown.length]?.deed.seq
  if (from === undefined)
    return {
      ...page,
      gap,
      rest: unread === undefined ? undefined : { ...span, from: unread, skip: 0 },
    }

  const onThisPage = shown.filter(({ deed }) => deed.seq === from).length
  return {
    ...page,
    rest: { ...span, from, skip: onThisPage + (from === span.from ? span.skip : 0) },
  }
}

/** More deeds than a page takes, if the stretches hold so many. `unread` is the seq to go on at. */
async function findDeeds(
  scope: Scope,
  kinds: readonly EventKind[],
  { span, under, limit }: Wanted,
): Promise<{ found: PlacedDeed[]; unread?: number; gap?: LoggedEvent }> {
  const found: PlacedDeed[] = []
  let unread = span.from
  for (const count of STRETCHES) {
    const lte = unread === undefined ? undefined : [unread]
    const query = { index: 'id', gt: [span.after], lte, descending: true, limit: count } as const
    const loaded = await eventLog.find(scope.tx, query)
    const checked = withinIds(loaded)

    const inTime = checked.filter(({ at }) => at >= span.since)
    const newer = unread === undefined ? [] : await ofSameMoment(scope, inTime[0])
    const deeds = (await tell(scope, kinds, [...newer, ...inTime], under)).filter(
      ({ deed }) => deed.seq <= (unread ?? Infinity),
    )
    const isShown = ({ deed }: PlacedDeed, at: number) => deed.seq === span.from && at < span.skip
    found.push(...deeds.filter((one, at) => !isShown(one, at)))

    const last = checked.at(-1)
    if (last && isGap(last))
      return { found, gap: last.at >= span.since || last.at === 0 ? last : undefined }
    if (!last || last.at < span.since || (loaded.length < count && last === loaded.at(-1)))
      return { found }

    unread = last.id - 1
    if (found.length > limit || checked.length < loaded.length) break
  }
  return { found, unread }
}

/** The newest event of a moment tells all of its records, so the older ones have to know of it. */
async function ofSameMoment({ tx }: Scope, first: LoggedEvent | undefined): Promise<LoggedEvent[]> {
  if (!first) return []
  const next = await eventLog.find(tx, { index: 'id', gt: [first.id], limit: NEIGHBOURS })
  return withinIds(next.filter(({ at }) => at === first.at)).reverse()
}

function fitting(all: readonly PlacedDeed[], { maxChars }: Wanted): PlacedDeed[] {
  const named = new Set<Subject['id']>()
  let used = FRAME
  for (const [at, { subject, deed }] of all.entries()) {
    used += toJson(deed).length + 1
    if (!named.has(subject.id)) used += toJson({ ...subject, deeds: [] }).length + 1
    named.add(subject.id)

    if (used > maxChars && at === 0) throw budgetTooSmall(used)
    if (used > maxChars) return all.slice(0, at)
  }
  return [...all]
}

/** The task with the newest deed comes first. */
function grouped(all: readonly PlacedDeed[]): TaskActivity[] {
  const tasks = new Map<Subject['id'], Subject & { deeds: Deed[] }>()
  for (const { subject, deed } of all) {
    const task = tasks.get(subject.id) ?? { ...subject, deeds: [] }
    tasks.set(subject.id, task)
    task.deeds.unshift(deed)
  }
  return [...tasks.values()]
}
