import * as z from 'zod'
import { chainOf, type Place } from '../access/index.js'
import {
  defineCommand,
  defineTable,
  field,
  integer,
  lastSeq,
  type RowOf,
  type Scope,
} from '../core/index.js'
import { requireTop } from '../events/index.js'

/** How far each actor has read the activity. Like the events that it counts, it is in no backup. */
export const marks = defineTable('activity_marks', {
  columns: {
    actor_id: integer,
    /** The subtree that was read; 0 for everything. */
    creative_id: integer,
    seq: integer,
    at: integer,
  },
  unique: { reader: ['actor_id', 'creative_id'] },
  transient: true,
})

export type Mark = RowOf<typeof marks>

/** A look at everything, or at something above a subtree, was a look at that subtree too. */
export async function lastLook(
  { tx, actor }: Scope,
  top: Place | undefined,
): Promise<Mark | undefined> {
  const placeIds = [0, ...(top ? chainOf(top) : [])]
  const found = await marks.find(tx, { index: 'reader', equal: [actor.id, placeIds] })
  return found.sort((a, b) => b.seq - a.seq)[0]
}

export const seenCommand = defineCommand({
  name: 'activity_seen',
  description:
    'Note that you have read the activity up to a point. activity_list with since "last" then starts there.',
  group: 'tree',
  reach: 'unlisted',
  routine: true,
  input: () => ({
    until: z.int().min(1).describe('until of the last page that you read'),
    under: field.id('You read only this subtree').optional(),
  }),
  kind: 'write',
  async run({ until, under }, scope) {
    const { tx, actor, now } = scope
    const creative_id = under === undefined ? 0 : (await requireTop(scope, under)).id
    const seq = Math.min(until, await lastSeq(tx))
    const mark = await marks.first(tx, { index: 'reader', equal: [actor.id, creative_id] })

    if (!mark) await marks.insert(tx, [{ actor_id: actor.id, creative_id, seq, at: now }])
    else if (seq > mark.seq) await marks.update(tx, [{ id: mark.id, seq, at: now }])
    return { success: true }
  },
  render: () => 'Noted.',
})
