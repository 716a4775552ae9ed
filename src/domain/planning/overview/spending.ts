import { ancestorIds } from '../../access/index.js'
import { findAttempts } from '../../attempts/index.js'
import { byId, type Growth, type Scope } from '../../core/index.js'
import {
  type Cost,
  type CostByAgent,
  costField,
  costOfAll,
  type Creative,
  loadCosts,
  seeIds,
} from '../../tree/index.js'

/** No index has the Creatives that cost something, so they are found through this many attempts. */
const MOST_ATTEMPTS = 500
const MOST_SUBTREES = 10

export const WITH_ATTEMPTS: Growth = {
  with: 'workspace',
  in: ['attempts.id', 'creatives.id', 'shares.creative'],
  why: `It finds the subtrees that cost something through the caller's last ${MOST_ATTEMPTS} attempts.`,
}

export interface SubtreeCost {
  readonly id: number
  readonly title: string
  readonly leaf: boolean
  readonly cost: Cost
}

export interface Spent extends CostByAgent {
  /** The dearest ten, from the first level at which the cost divides. */
  readonly subtrees: readonly SubtreeCost[]
  readonly more_subtrees?: number
  /** A subtree, and without `under` a project, counts only if it had one of the last 500 attempts. */
  readonly partial?: true
}

export async function loadSpent(
  scope: Scope,
  top: Creative | undefined,
): Promise<Spent | undefined> {
  if (top?.spent === '') return undefined

  const search = { top, level: 'read', descending: true, limit: MOST_ATTEMPTS + 1 } as const
  const found = await findAttempts(scope, search)
  const costly = found.map(({ task }) => task).filter(({ spent }) => spent !== '')
  const ways = await waysDown(scope, costly, top)
  const total = await costOfAll(scope, top ? [top] : levelOf(ways, 0))
  if (!total) return undefined

  let depth = 0
  while (levelOf(ways, depth).length === 1 && ways.every((way) => way.length > depth + 1)) depth++
  const parts = levelOf(ways, depth)
  const costOf = await loadCosts(scope, parts)
  const subtrees = parts
    .flatMap((row) => {
      const { cost } = costField(costOf(row))
      return cost ? { id: row.id, title: row.title, leaf: row.counted_children === 0, cost } : []
    })
    .sort((a, b) => (b.cost.usd ?? 0) - (a.cost.usd ?? 0) || a.id - b.id)

  return {
    ...total,
    subtrees: subtrees.slice(0, MOST_SUBTREES),
    ...(subtrees.length > MOST_SUBTREES && { more_subtrees: subtrees.length - MOST_SUBTREES }),
    ...(found.length > MOST_ATTEMPTS && { partial: true }),
  }
}

/** For each task, the Creatives from `top`, or from the highest that the caller may read, down to it. */
async function waysDown(
  scope: Scope,
  tasks: readonly Creative[],
  top: Creative | undefined,
): Promise<Creative[][]> {
  const above = await seeIds(scope, tasks.flatMap(ancestorIds))
  return tasks.flatMap((task) => {
    const ids = ancestorIds(task)
    const readable = ids.slice(ids.findLastIndex((id) => !above.has(id)) + 1)
    const way = [...readable.flatMap((id) => above.get(id)?.node ?? []), task]
    const start = top ? way.findIndex(({ id }) => id === top.id) : 0
    return start === -1 ? [] : [way.slice(start)]
  })
}

function levelOf(ways: readonly Creative[][], depth: number): Creative[] {
  return [...byId(ways.flatMap((way) => way[depth] ?? [])).values()]
}
