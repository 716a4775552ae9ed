import {
  actorsById,
  ancestorIds,
  isTrashed,
  loadAccess,
  ownsAlone,
  sharedAt,
} from '../access/index.js'
import {
  byId,
  type Findings,
  firstFew,
  formatNumber,
  type Scope,
  type WriteScope,
} from '../core/index.js'
import { type Creative, creatives } from './creatives.js'
import { saveTree } from './save.js'
import {
  addSpent,
  dollars,
  MICROS_IN_A_DOLLAR,
  type Spending,
  spendingsIn,
  spentCell,
} from './spending.js'
import { WorkingSet } from './working-set.js'

const MOST_AGENTS = 20

interface Amounts {
  /** The sum of what was reported. It is missing, and not 0, where nothing was. */
  readonly usd?: number
  readonly input_tokens: number
  /** Those of the input that were read from a cache. */
  readonly cached_tokens: number
  readonly output_tokens: number
}

export interface AgentCost extends Amounts {
  readonly agent: string
  /** How often it ran without reporting a cost. */
  readonly unreported_runs?: number
}

/** What agents' attempts have used. */
export interface Cost extends Amounts {
  /** The first 20 agents that ran without reporting a cost, which `usd` therefore lacks. */
  readonly unreported_by?: readonly string[]
}

export interface CostByAgent extends Cost {
  /** The dearest 20. */
  readonly agents: readonly AgentCost[]
  readonly more_agents?: number
}

/** Adds to the cost of a Creative, and so to that of all above it. */
export async function addCost(scope: WriteScope, id: number, spending: Spending): Promise<void> {
  const set = new WorkingSet(scope)
  await set.load([id])
  const row = set.get(id)
  row.spent = spentCell([...spendingsIn(row.spent), spending])
  await saveTree(set)
}

/**
 * Gives the cost of any of these readable Creatives with all that is under it, less the parts that
 * are hidden from the caller. Where none has a cost, it asks nothing of the store.
 */
export async function loadCosts(
  scope: Scope,
  rows: readonly Creative[],
): Promise<(creative: Creative) => CostByAgent | undefined> {
  if (rows.every(({ spent }) => spent === '')) return () => undefined

  const spentOn = await loadSpendings(scope, rows)
  const costOf = await loadCostOf(
    scope,
    rows.flatMap((row) => namedAmong(spentOn(row))),
  )
  return (creative) => costOf(spentOn(creative))
}

export async function costWithin(scope: Scope, top: Creative): Promise<CostByAgent | undefined> {
  return (await loadCosts(scope, [top]))(top)
}

/** The sum for readable Creatives of which none counts the cost of another. */
export async function costOfAll(
  scope: Scope,
  rows: readonly Creative[],
): Promise<CostByAgent | undefined> {
  const all = dearestFirst(rows.flatMap(await loadSpendings(scope, rows)))
  return (await loadCostOf(scope, namedAmong(all)))(all)
}

/** Gives the sum of any of these spendings, with the agents' names. */
export async function loadCostOf(
  { tx }: Scope,
  all: readonly Spending[],
): Promise<(some: readonly Spending[]) => CostByAgent | undefined> {
  const actors = await actorsById(
    tx,
    all.map(({ agent_id }) => agent_id),
  )
  const nameOf = ({ agent_id }: Spending) => actors.get(agent_id)?.name ?? ''

  return (some) => {
    const sums = dearestFirst(some)
    if (sums.length === 0) return undefined

    const silent = firstSilent(sums)
    return {
      ...amountsOf(sums),
      ...(silent.length > 0 && { unreported_by: silent.map(nameOf) }),
      agents: sums.slice(0, MOST_AGENTS).map((one) => ({
        agent: nameOf(one),
        ...amountsOf([one]),
        ...(one.unpriced > 0 && { unreported_runs: one.unpriced }),
      })),
      ...(sums.length > MOST_AGENTS && { more_agents: sums.length - MOST_AGENTS }),
    }
  }
}

/** For a line of a list. */
export function costField(cost: CostByAgent | undefined): { cost?: Cost } {
  if (!cost) return {}
  const { agents: _, more_agents: __, ...total } = cost
  return { cost: total }
}

/** `$1.20`, `$1.20 + no cost reported by codex` or `no cost reported by codex`. */
export function costMark({ usd, unreported_by }: Cost): string {
  return [
    usd !== undefined && dollars(usd),
    unreported_by && `no cost reported by ${firstFew(unreported_by, 3)}`,
  ]
    .filter(Boolean)
    .join(' + ')
}

/** A line for each agent. */
export function agentCostLines({ agents, more_agents }: CostByAgent): string[] {
  const lines = agents.map((one) => {
    const { agent, usd, unreported_runs, input_tokens, cached_tokens, output_tokens } = one
    const lacking = unreported_runs ? ` + no cost reported for ${unreported_runs} of its runs` : ''
    const cached = cached_tokens > 0 ? ` (${formatNumber(cached_tokens)} cached)` : ''
    const tokens =
      input_tokens + output_tokens > 0
        ? `; tokens: ${formatNumber(input_tokens)} in${cached}, ${formatNumber(output_tokens)} out`
        : ''
    return `Cost of ${agent}: ${usd === undefined ? 'not reported' : dollars(usd) + lacking}${tokens}`
  })
  return more_agents ? [...lines, `and of ${formatNumber(more_agents)} more agents`] : lines
}

/** For `doctor`, given each task's own `spent`. What is in the trash has only its own cost, as it has no children there. */
export async function checkCosts(
  findings: Findings,
  own: ReadonlyMap<number, string>,
): Promise<void> {
  const sums = new Map<number, string>()
  for (const task of await creatives.get(findings.tx, [...own.keys()])) {
    for (const id of [task.id, ...(isTrashed(task) ? [] : ancestorIds(task))])
      sums.set(id, addSpent(sums.get(id) ?? '', own.get(task.id) ?? '', 1))
  }

  for await (const rows of creatives.scan(findings.tx)) {
    await findings.columns(
      creatives,
      rows.map((row) => [row, { spent: sums.get(row.id) ?? '' }]),
    )
  }
}

function dearestFirst(spendings: readonly Spending[]): Spending[] {
  return spendingsIn(spentCell(spendings)).sort((a, b) => b.micros - a.micros)
}

function firstSilent(sums: readonly Spending[]): Spending[] {
  return sums.filter(({ unpriced }) => unpriced > 0).slice(0, MOST_AGENTS)
}

/** Those whose agents an answer names, however many have worked there. */
function namedAmong(spendings: readonly Spending[]): Spending[] {
  if (spendings.length <= MOST_AGENTS) return [...spendings]
  const sums = dearestFirst(spendings)
  return [...sums.slice(0, MOST_AGENTS), ...firstSilent(sums)]
}

function amountsOf(spendings: readonly Spending[]): Amounts {
  const sum = (amount: keyof Spending) => spendings.reduce((total, one) => total + one[amount], 0)
  return {
    ...(sum('priced') > 0 && { usd: sum('micros') / MICROS_IN_A_DOLLAR }),
    input_tokens: sum('input_tokens'),
    cached_tokens: sum('cached_tokens'),
    output_tokens: sum('output_tokens'),
  }
}

async function loadSpendings(
  scope: Scope,
  rows: readonly Creative[],
): Promise<(creative: Creative) => Spending[]> {
  const mayHide = rows.some(
    (row) => row.spent !== '' && row.children > 0 && !ownsAlone(scope.actor, row),
  )
  const hidden = byId(mayHide ? await hiddenCosts(scope) : [])

  return ({ id, spent }) => {
    const topmost = [...hidden.values()].filter((row) => {
      const above = ancestorIds(row)
      const at = above.indexOf(id)
      return at >= 0 && !above.slice(at).some((other) => hidden.has(other))
    })
    const less = topmost.flatMap((row) => spendingsIn(row.spent))
    return spendingsIn(less.length === 0 ? spent : spentCell(spendingsIn(spent), less))
  }
}

/** Under a readable Creative, only one with a share of its own can begin a hidden part. */
async function hiddenCosts({ tx, actor }: Scope): Promise<Creative[]> {
  const denied = await creatives.get(tx, await sharedAt(tx, actor, ['no_access']))
  const costly = denied.filter((row) => row.spent !== '' && !isTrashed(row))
  const access = await loadAccess(tx, costly, actor)
  return costly.filter((row) => !access.allows(actor, row, 'read'))
}
