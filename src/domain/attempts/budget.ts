import { isGuest } from '../access/index.js'
import { chunks, type Scope } from '../core/index.js'
import {
  costWithin,
  type Creative,
  descendantsOf,
  loadCostOf,
  MICROS_IN_A_DOLLAR,
  see,
  seeTrashed,
  spendingsIn,
  trashedUnder,
} from '../tree/index.js'
import { attempts } from './attempts.js'
import { type Request, wantedAttempts } from './request.js'
import { totalsOf } from './usage.js'

// Both budgets count all that the subtree, or else the place, has ever had, from every worker.
// So running the same command again, or on a second machine, spends no more, and nor does deleting.

const LAST_UNPRICED = 20
const IDS_AT_ONCE = 500

/** A limit that has been reached. */
export interface Budget {
  readonly limit: 'max_cost' | 'max_attempts'
  /** In dollars, or attempts. */
  readonly used: number
  readonly max: number
}

/** What keeps a further round of an open attempt from starting. */
export async function roundBudget(scope: Scope, request: Request): Promise<Budget | undefined> {
  const { max_cost: max, top } = request
  if (max === undefined) return undefined

  const micros = top ? await microsWithin(scope, top) : (await totalOfPlace(scope, request)).sum
  const used = micros / MICROS_IN_A_DOLLAR
  return used >= max ? { limit: 'max_cost', used, max } : undefined
}

/** What keeps a new attempt from beginning. */
export async function attemptBudget(scope: Scope, request: Request): Promise<Budget | undefined> {
  const { max_attempts: max, top } = request
  const spent = await roundBudget(scope, request)
  if (spent || max === undefined) return spent

  const used = top ? await countWithin(scope, top) : (await totalOfPlace(scope, request)).count
  return used >= max ? { limit: 'max_attempts', used, max } : undefined
}

/** The agents whose runs `max_cost` does not see. */
export async function unpricedAgents(scope: Scope, request: Request): Promise<readonly string[]> {
  if (request.top) return (await costWithin(scope, request.top))?.unreported_by ?? []

  const rows = await attempts.find(scope.tx, {
    index: 'unpriced',
    equal: [request.place, true],
    descending: true,
    limit: LAST_UNPRICED,
  })
  const seen = await wantedAttempts(scope, { ...request, tags: [] }, rows, 'read')
  const spendings = seen.flatMap(({ attempt }) => attempt.spendings)
  return (await loadCostOf(scope, spendings))(spendings)?.unreported_by ?? []
}

/** A guest is not told what others have spent. */
function totalOfPlace(
  { tx, actor }: Scope,
  { place }: Request,
): Promise<{ count: number; sum: number }> {
  const range = isGuest(actor)
    ? { index: 'agent', equal: [actor.id, place] }
    : { index: 'queue', equal: [place] }
  return tx.total(attempts.schema, range, 'micros')
}

async function microsWithin(scope: Scope, top: Creative): Promise<number> {
  const inTree = Math.round(((await costWithin(scope, top))?.usd ?? 0) * MICROS_IN_A_DOLLAR)
  // In the trash, each has only its own cost.
  const deleted = (await deletedTasks(scope, top)).flatMap(({ spent }) => spendingsIn(spent))
  return inTree + totalsOf(deleted).micros
}

async function countWithin(scope: Scope, top: Creative): Promise<number> {
  const rows = [top, ...(await descendantsOf(scope.tx, top))]
  const inTree = (await see(scope, rows.filter(wasTried))).map(({ node }) => node)
  const tried = [...inTree, ...(await deletedTasks(scope, top))]
  let count = 0
  for (const some of chunks(tried, IDS_AT_ONCE)) {
    const ids = some.map(({ id }) => id)
    count += await attempts.count(scope.tx, { index: 'creative', equal: [ids] })
  }
  return count
}

/** Those that had an attempt, and that the caller may read. */
async function deletedTasks(scope: Scope, top: Creative): Promise<Creative[]> {
  const tried = (await trashedUnder(scope.tx, top)).filter(wasTried)
  return tried.length === 0 ? [] : (await seeTrashed(scope, tried)).map(({ creative }) => creative)
}

function wasTried({ attempt_stage }: Creative): boolean {
  return attempt_stage !== ''
}
