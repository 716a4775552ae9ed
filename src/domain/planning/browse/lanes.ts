import * as z from 'zod'
import { allActors, isWithin } from '../../access/index.js'
import { chunks, defineCommand, field, type Scope } from '../../core/index.js'
import {
  type Creative,
  creatives,
  isLeaf,
  loadHolders,
  type Readiness,
  requireCreative,
  type Seen,
  smallSubtree,
} from '../../tree/index.js'
import { readyTasks } from '../ready/ready-queue.js'
import { cursorAt, readCursor, type SortKey } from './cursor.js'
import { type RowPage, rowsOf } from './rows.js'
import { nextChunkSize, seeInUse } from './scan.js'

const LANES = ['ready', 'active', 'blocked', 'done'] as const
export type Lane = (typeof LANES)[number]

const STATES = { active: 'workable', blocked: 'waiting', done: 'closed' } as const

interface Wanted {
  readonly under: Creative | undefined
  readonly after: SortKey | undefined
  readonly count: number
}

export const listLane = defineCommand({
  name: 'creative_lane',
  description:
    'List the tasks in one state, as a column of a board. Ready ones come in the order in which they are taken, and the others by their latest change.',
  reach: 'direct',
  input: () => ({
    state: z.enum(LANES).describe('active is taken by someone; blocked includes what is on hold'),
    under: field.id('Only in this subtree').optional(),
    limit: field.pageRows('Tasks to list'),
    cursor: field.cursor(),
  }),
  kind: 'read',
  async run({ state, under: underId, limit, cursor }, scope): Promise<RowPage> {
    const under = underId === undefined ? undefined : await requireCreative(scope, underId, 'read')
    const wanted = { under, after: readCursor(cursor), count: limit + 1 }
    const found =
      state === 'ready' ? await ready(scope, wanted) : await latest(scope, STATES[state], wanted)

    const last = found.length > limit ? found[limit - 1]?.node : undefined
    return {
      creatives: await rowsOf(scope, found.slice(0, limit)),
      ...(last && {
        next_cursor: cursorAt([state === 'ready' ? last.priority : last.updated_at, last.id]),
      }),
    }
  },
})

function ready(scope: Scope, { under, after, count }: Wanted): Promise<Seen[]> {
  const from = after && { priority: after[0], id: after[1] }
  return readyTasks(scope, { under, level: 'read', after: from }, count)
}

async function latest(scope: Scope, state: Readiness, wanted: Wanted): Promise<Seen[]> {
  const { under, count } = wanted
  const found: Seen[] = []
  for await (const rows of newestFirst(scope, state, wanted)) {
    const holderOf = await loadHolders(scope, rows)
    const isInLane = (row: Creative) =>
      isLeaf(row) &&
      !row.note &&
      (state !== 'workable' || holderOf(row) !== 0) &&
      (!under || isWithin(row, under))
    if (found.push(...(await seeInUse(scope, rows.filter(isInLane)))) >= count) break
  }
  return found.slice(0, count)
}

async function* newestFirst(
  scope: Scope,
  state: Readiness,
  { under, after, count }: Wanted,
): AsyncGenerator<Creative[]> {
  const { tx } = scope
  const few = state === 'workable' ? await assigned(scope) : await smallSubtree(tx, under)
  if (few) {
    const [time, id] = after ?? [Infinity, 0]
    const rest = few.filter(
      (row) => row.state === state && (row.updated_at - time || row.id - id) < 0,
    )
    return yield* chunks(
      rest.sort((a, b) => b.updated_at - a.updated_at || b.id - a.id),
      count,
    )
  }

  const leaves = { index: 'recent', equal: [state, 0], descending: true } as const
  for (let lt = after, limit = count; ; limit = nextChunkSize(limit)) {
    const rows = await creatives.find(tx, { ...leaves, lt, limit })
    yield rows
    const last = rows[limit - 1]
    if (!last) return
    lt = [last.updated_at, last.id]
  }
}

/** Most open tasks are nobody's, so these are looked up by who has them. */
async function assigned({ tx }: Scope): Promise<Creative[]> {
  const everyone = (await allActors(tx)).map(({ id }) => id)
  return creatives.find(tx, { index: 'work', equal: [everyone, 'workable'] })
}
