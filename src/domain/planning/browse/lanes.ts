import * as z from 'zod'
import { isWithin } from '../../access/index.js'
import { defineCommand, field, type Growth, takeFirst, type Scope } from '../../core/index.js'
import {
  type Creative,
  creatives,
  creativesInOrder,
  fewAssigned,
  isLeaf,
  loadHolders,
  readyTasks,
  requireCreative,
  type Seen,
} from '../../tree/index.js'
import { cursorAt, readCursor, type SortKey } from './cursor.js'
import { type RowPage, rowsOf } from './rows.js'
import { seeInUse } from './scan.js'

const LANES = ['ready', 'active', 'blocked', 'done', 'in_progress', 'in_review'] as const
export type Lane = (typeof LANES)[number]

const STATES = {
  active: 'workable',
  in_progress: 'workable',
  in_review: 'workable',
  blocked: 'waiting',
  done: 'closed',
} as const

export const WITH_ACTIVE_LANE: Growth = {
  with: 'workspace',
  in: ['actors.id', 'creatives.work', 'creatives.recent'],
  why: 'The active lane asks what each actor has, or passes over what nobody has.',
}

interface Wanted {
  readonly under: Creative | undefined
  readonly after?: SortKey
  readonly count: number
}

export const listLane = defineCommand({
  name: 'creative_lane',
  description:
    'List the tasks in one state, as a column of a board. Ready ones come in the order in which they are taken, and the others by their latest change.',
  reach: 'direct',
  grows: [WITH_ACTIVE_LANE],
  input: () => ({
    state: z
      .enum(LANES)
      .describe(
        'active is taken by someone, and is in_progress or in_review; blocked includes what is on hold',
      ),
    under: field.id('Only in this subtree').optional(),
    limit: field.pageRows('Tasks to list'),
    cursor: field.cursor(),
  }),
  kind: 'read',
  async run({ state, under: underId, limit, cursor }, scope): Promise<RowPage> {
    const under = underId === undefined ? undefined : await requireCreative(scope, underId, 'read')
    const wanted = { under, after: readCursor(cursor), count: limit + 1 }
    const found = await tasksIn(scope, state, wanted)

    const last = found.length > limit ? found[limit - 1]?.node : undefined
    return {
      creatives: await rowsOf(scope, found.slice(0, limit)),
      ...(last && {
        next_cursor: cursorAt([state === 'ready' ? last.priority : last.updated_at, last.id]),
      }),
    }
  },
})

export function tasksIn(scope: Scope, lane: Lane, wanted: Wanted): Promise<Seen[]> {
  return lane === 'ready' ? ready(scope, wanted) : latest(scope, lane, wanted)
}

export function isInReview({ attempt_id, attempt_stage }: Creative): boolean {
  return attempt_id !== 0 && attempt_stage === 'in_review'
}

function ready(scope: Scope, { under, after, count }: Wanted): Promise<Seen[]> {
  const from = after && { priority: after[0], id: after[1] }
  return readyTasks(scope, { under, level: 'read', after: from }, count)
}

function latest(
  scope: Scope,
  lane: keyof typeof STATES,
  { under, after, count }: Wanted,
): Promise<Seen[]> {
  const { tx } = scope
  const state = STATES[lane]
  const keep = async (rows: readonly Creative[]) => {
    const holderOf = await loadHolders(scope, rows)
    const isInLane = (row: Creative) =>
      row.state === state &&
      isLeaf(row) &&
      !row.note &&
      (state !== 'workable' || holderOf(row) !== 0) &&
      (lane === 'active' || state !== 'workable' || isInReview(row) === (lane === 'in_review')) &&
      (!under || isWithin(row, under))
    return seeInUse(scope, rows.filter(isInLane))
  }

  const leaves = { index: 'recent', equal: [state, 0], descending: true } as const
  const found = creativesInOrder<'updated_at' | 'id', Seen>(
    scope,
    { under },
    {
      stretch: (last, limit) =>
        creatives.find(tx, { ...leaves, lt: last && [last.updated_at, last.id], limit }),
      compare: (a, b) => b.updated_at - a.updated_at || b.id - a.id,
      keep,
      after: after && { updated_at: after[0], id: after[1] },
      count,
      shortcuts: state === 'workable' ? [(most) => fewAssigned(tx, { states: [state] }, most)] : [],
    },
  )
  return takeFirst(found, count)
}
