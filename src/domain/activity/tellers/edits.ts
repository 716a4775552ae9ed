import { type Attempt, attempts } from '../../attempts/index.js'
import { byId, groupBy, type LoggedEvent, type Scope, unique } from '../../core/index.js'
import { deedsOf, loadEntryOf, showsNothing } from '../../planning/index.js'
import {
  type Creative,
  type CreativeEvent,
  creatives,
  editsSince,
  loadSightings,
} from '../../tree/index.js'
import { idsIn, ofTypes, takeAt, type Teller, type Told } from '../deed.js'

const TYPES = ['created', 'updated', 'moved', 'deleted', 'undeleted'].map(
  (verb) => `creative.${verb}`,
)

/** What followed from an edit, such as the progress above it, has no history, and so is not told. */
export const tellEdits: Teller = async (scope, stretch) => {
  const events = ofTypes(stretch, ...TYPES)
  const rows = byId(await creatives.get(scope.tx, idsIn(events)))
  const since = Math.min(...events.map(({ at }) => at))
  const histories = await loadHistories(scope, [...rows.values()], since)
  const untold = new Map(Array.from(histories, ([id, edits]) => [id, new Set(edits)]))
  const [entryOf, isOfAttempt, wentAlong] = await Promise.all([
    loadEntryOf(scope, [...histories.values()].flat()),
    loadAttemptEdits(scope, [...rows.values()]),
    loadWentAlong(scope, rows, histories, since),
  ])

  return events.flatMap((event) => {
    const isTold = (edit: CreativeEvent): boolean =>
      event.type === 'creative.created'
        ? isCompletion(edit)
        : !wentAlong(edit) && !isOfAttempt(edit) && !showsNothing(entryOf(edit))
    return event.ids.toReversed().flatMap((id): Told[] => {
      const edits = takeAt(untold.get(id), event)
      if (edits.length === 0) return isLapse(event) ? [lapse(event, id)] : []

      return edits.filter(isTold).map((edit) => ({
        event,
        creative_id: id,
        actor_id: edit.actor_id,
        kind: isCompletion(edit) ? 'done' : 'changed',
        words: deedsOf(entryOf(edit)).join(', '),
      }))
    })
  })
}

type Histories = ReadonlyMap<number, readonly CreativeEvent[]>

async function loadHistories(
  { tx }: Scope,
  rows: readonly Creative[],
  since: number,
): Promise<Histories> {
  return new Map(
    await Promise.all(rows.map(async (row) => [row.id, await editsSince(tx, row, since)] as const)),
  )
}

/** What went to the trash with its parent, or came back with it, is told at the top that the caller sees. */
async function loadWentAlong(
  scope: Scope,
  rows: ReadonlyMap<number, Creative>,
  histories: Histories,
  since: number,
): Promise<(edit: CreativeEvent) => boolean> {
  const parentAt = ({ creative_id: id, version }: CreativeEvent): number => {
    const move = histories
      .get(id)
      ?.findLast((one) => one.version > version && 'parent_id' in one.before)
    return move?.before.parent_id ?? rows.get(id)?.parent_id ?? 0
  }
  const trips = [...histories.values()].flat().filter(({ action }) => action !== 'updated')
  const otherIds = unique(trips.map(parentAt)).filter((id) => id !== 0 && !rows.has(id))
  const sightingOf = await loadSightings(scope, otherIds)
  const parents = await creatives.get(scope.tx, otherIds.filter(sightingOf))
  const above = await loadHistories(scope, parents, since)

  return (edit) =>
    edit.action !== 'updated' &&
    (histories.get(parentAt(edit)) ?? above.get(parentAt(edit)) ?? []).some(
      ({ action, created_at }) => action === edit.action && created_at === edit.created_at,
    )
}

function isCompletion({ after }: CreativeEvent): boolean {
  return after.own_progress === 1
}

/** An attempt claims, completes or holds its task, and its own deeds tell that better. */
async function loadAttemptEdits(
  { tx }: Scope,
  rows: readonly Creative[],
): Promise<(edit: CreativeEvent) => boolean> {
  const ids = rows.filter(({ attempt_stage }) => attempt_stage !== '').map(({ id }) => id)
  const all = await attempts.find(tx, { index: 'creative', equal: [ids] })
  const byTask = groupBy(all, ({ creative_id }) => creative_id)
  return (edit) =>
    (byTask.get(edit.creative_id) ?? []).some(
      (attempt) =>
        attempt.created_at === edit.created_at ||
        (attempt.ended_at === edit.created_at && followsFromEnd(edit, attempt)),
    )
}

/** An edit that made an attempt stop, such as a deletion, is a deed of its own. */
function followsFromEnd({ action, after }: CreativeEvent, { stage, why }: Attempt): boolean {
  if (stage !== 'abandoned') return true
  return (
    action === 'updated' &&
    Object.entries(after).every(([key, value]) =>
      key === 'hold' ? value === why : key === 'assignee_id' && !value,
    )
  )
}

function isLapse({ actor_id, fields }: LoggedEvent): boolean {
  return actor_id === 0 && fields.includes('assignee')
}

function lapse(event: LoggedEvent, creative_id: number): Told {
  return { event, creative_id, actor_id: 0, kind: 'setback', words: 'The claim on it lapsed' }
}
