import { PleachError, type Reader } from '../../ports/index.js'
import { actorsById, isTrashed } from '../access/index.js'
import {
  budgetTooSmall,
  type EventKind,
  eventLog,
  formatNumber,
  IDS_IN_AN_EVENT,
  isGap,
  isoTime,
  lastSeq,
  type LoggedEvent,
  type Scope,
  step,
  toJson,
  type WorkspaceEvent,
} from '../core/index.js'
import { type Creative, creatives, loadSightings, requireSeen } from '../tree/index.js'
import { visibleEvents } from './visible.js'

/** So that a page costs the same however little of the log the caller may see. */
const MOST_IDS_CHECKED = 5 * IDS_IN_AN_EVENT
const LEAST_EVENTS_CHECKED = 100

export interface EventPage {
  readonly events: readonly WorkspaceEvent[]
  /** The `after` of the next call. It also moves past events that the caller may not see. */
  readonly next_after: number
  /** The log goes on, so ask again at once. A page can be empty and have more. */
  readonly has_more: boolean
}

export interface PageRequest {
  readonly after?: number
  readonly under?: number
  readonly limit: number
  readonly max_chars: number
}

export async function readPage(
  scope: Scope,
  kinds: readonly EventKind[],
  { after, under, limit, max_chars }: PageRequest,
): Promise<EventPage> {
  const { tx } = scope
  const top = under === undefined ? undefined : (await requireTop(scope, under)).id
  const end = await lastSeq(tx)
  if (after === undefined) return { events: [], next_after: end, has_more: false }
  await refuseLost(tx, after, end)

  const count = Math.max(limit, LEAST_EVENTS_CHECKED)
  const checked = withinIds(await eventLog.find(tx, { index: 'id', gt: [after], limit: count }))
  const visible = await payloadsOf(tx, await visibleEvents(scope, kinds, checked, top))

  const frame = toJson({ events: [], next_after: end, has_more: false }).length
  let size = frame
  const events = visible
    .slice(0, limit)
    .filter((event) => (size += toJson(event).length + 1) <= max_chars)
  const [first] = visible
  if (first && events.length === 0) throw budgetTooSmall(frame + toJson(first).length + 1)

  const isCut = events.length < visible.length
  const next_after = (isCut ? events.at(-1)?.seq : checked.at(-1)?.id) ?? after
  return { events, next_after, has_more: next_after < end }
}

/** The trash counts, or a reader would be refused in place of hearing of the deletion. */
export async function requireTop(scope: Scope, under: number): Promise<Creative> {
  const [row] = await creatives.get(scope.tx, [under])
  if (row?.origin_id === 0 && isTrashed(row)) {
    const sightingOf = await loadSightings(scope, [under])
    if (sightingOf(under)) return row
  }
  return (await requireSeen(scope, under)).content
}

/** The first of them, as far as one page checks their ids. */
export function withinIds(events: readonly LoggedEvent[]): LoggedEvent[] {
  let count = 0
  return events.filter(({ ids }) => (count += ids.length) <= MOST_IDS_CHECKED)
}

/** One who starts at 0 gets the gap as the first event instead. */
async function refuseLost(tx: Reader, after: number, end: number): Promise<void> {
  if (after === 0) return
  const first = await eventLog.first(tx, { index: 'id' })
  const gap = first && isGap(first) && after < first.id ? first : undefined
  if (!gap && after <= end) return

  const reason = gap?.type === 'log.pruned' ? 'pruned' : 'restored'
  const cause =
    reason === 'pruned'
      ? `The events after ${formatNumber(after)} are too old, and were pruned.`
      : `This store has no event ${formatNumber(after)}: it was restored since, or is another store.`
  throw new PleachError(
    'conflict',
    `${cause} Note the end of the log, read the workspace afresh, and follow from there.`,
    { details: { reason, end }, next: [step('Get the end of the log', 'event_list')] },
  )
}

async function payloadsOf(tx: Reader, events: readonly LoggedEvent[]): Promise<WorkspaceEvent[]> {
  const actors = await actorsById(
    tx,
    events.map((event) => event.actor_id),
  )
  return events.map(({ id, at, actor_id, type, ids, fields }) => ({
    seq: id,
    at: isoTime(at),
    actor: actors.get(actor_id)?.name ?? null,
    actor_id: actor_id || null,
    type,
    ids,
    fields,
  }))
}
