import { formatNumber, parseJson } from '../core/index.js'

/** Dollars are summed in these units, so that no sum drifts. */
export const MICROS_IN_A_DOLLAR = 1e6

/** What one agent has used, in whole numbers. */
export interface Spending {
  readonly agent_id: number
  readonly micros: number
  readonly input_tokens: number
  readonly cached_tokens: number
  readonly output_tokens: number
  /** How many of its runs reported a cost, and how many did not. */
  readonly priced: number
  readonly unpriced: number
}

const AMOUNTS = [
  'micros',
  'input_tokens',
  'cached_tokens',
  'output_tokens',
  'priced',
  'unpriced',
] as const

/** Reads the column `spent`, which is empty for most rows. A damaged one is `doctor`'s to repair. */
export function spendingsIn(cell: string): Spending[] {
  const rows = cell === '' ? [] : parseJson(cell)
  if (!Array.isArray(rows)) return []

  return rows.filter(Array.isArray).map((row: unknown[]) => {
    const at = (index: number) => Number(row[index]) || 0
    return {
      agent_id: at(0),
      micros: at(1),
      input_tokens: at(2),
      cached_tokens: at(3),
      output_tokens: at(4),
      priced: at(5),
      unpriced: at(6),
    }
  })
}

/** The column for the sum of these. Equal sums give the same text. */
export function spentCell(spendings: readonly Spending[], less: readonly Spending[] = []): string {
  const sums = new Map<number, number[]>()
  const add = (one: Spending, sign: 1 | -1) => {
    const sum = sums.get(one.agent_id) ?? []
    sums.set(
      one.agent_id,
      AMOUNTS.map((amount, at) => (sum[at] ?? 0) + sign * one[amount]),
    )
  }
  for (const one of spendings) add(one, 1)
  for (const one of less) add(one, -1)

  const rows = [...sums]
    .filter(([, sum]) => sum.some((amount) => amount !== 0))
    .sort(([a], [b]) => a - b)
    .map(([agentId, sum]) => [agentId, ...sum])
  return rows.length === 0 ? '' : JSON.stringify(rows)
}

export function addSpent(cell: string, part: string, sign: 1 | -1): string {
  if (part === '') return cell
  const [had, given] = [spendingsIn(cell), spendingsIn(part)]
  return sign === 1 ? spentCell([...had, ...given]) : spentCell(had, given)
}

/** `$1,204.50`; under a dollar `$0.0113`. What is not nothing never reads as nothing. */
export function dollars(usd: number): string {
  if (usd > 0 && usd < 0.00005) return '<$0.0001'
  const [whole, part = ''] = usd.toFixed(usd < 1 ? 4 : 2).split('.')
  return `$${formatNumber(Number(whole))}.${part.replace(/(?<=\d\d)0+$/, '')}`
}
