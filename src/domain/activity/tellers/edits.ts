import { type Attempt, attempts } from '../../attempts/index.js'
import { byId, groupBy, type LoggedEvent, type Scope } from '../../core/index.js'
import { deedsOf, loadEntryOf, showsNothing } from '../../planning/index.js'
import { type Creative, type CreativeEvent, creatives, editsSince } from '../../tree/index.js'
import { idsIn, ofTypes, takeAt, type Teller, type Told } from '../deed.js'

const TYPES = ['created', 'updated', 'moved', 'deleted', 'undeleted'].map(
  (verb) => `creative.${verb}`,
)

/** What followed from an edit, such as the progress above it, has no history, and so is not told. */
export const tellEdits: Teller = async (scope, stretch) => {
  const events = ofTypes(stretch, ...TYPES)
  const rows = byId(await creatives.get(scope.tx, idsIn(events)))
  const since = Math.min(...events.map(({ at }) => at))
  const histories = new Map(
    await Promise.all(
      [...rows.values()].map(
        async (row) => [row.id, await editsSince(scope.tx, row, since)] as const,
      ),
    ),
  )
  const all = [...histories.values()].flat()
  const untold = new Map(Array.from(histories, ([id, edits]) => [id, new Set(edits)]))
  const [entryOf, isOfAttempt] = await Promise.all([
    loadEntryOf(scope, all),
    loadAttemptEdits(scope, [...rows.values()]),
  ])

  const parentAt = ({ creative_id: id, version }: CreativeEvent): number | undefined =>
    histories.get(id)?.findLast((edit) => edit.version > version && 'parent_id' in edit.before)
      ?.before.parent_id ?? rows.get(id)?.parent_id

  return events.flatMap((event) => {
    const named = new Set(event.ids)
    const isTold = (edit: CreativeEvent): boolean => {
      if (event.type === 'creative.created') return isCompletion(edit)
      const wentAlong = edit.action !== 'updated' && named.has(parentAt(edit) ?? 0)
      return !wentAlong && !isOfAttempt(edit) && !showsNothing(entryOf(edit))
    }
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
      key === 'hold' ? value === why : ['assignee_id', 'claimed'].includes(key) && !value,
    )
  )
}

function isLapse({ actor_id, fields }: LoggedEvent): boolean {
  return actor_id === 0 && fields.includes('assignee')
}

function lapse(event: LoggedEvent, creative_id: number): Told {
  return { event, creative_id, actor_id: 0, kind: 'setback', words: 'The claim on it lapsed' }
}
