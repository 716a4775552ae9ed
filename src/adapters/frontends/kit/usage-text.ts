import { formatNumber } from '../../../domain/core/index.js'
import type { Usage } from './worker-terms.js'

/** `Tokens: 3,000 in (2,000 cached), 150 out. Cost: $0.0113.` */
export function usageText({ input_tokens, cached_tokens, output_tokens, cost_usd }: Usage): string {
  const cached = cached_tokens > 0 ? ` (${formatNumber(cached_tokens)} cached)` : ''
  const cost = cost_usd === undefined ? '' : ` Cost: ${dollars(cost_usd)}.`
  return `Tokens: ${formatNumber(input_tokens)} in${cached}, ${formatNumber(output_tokens)} out.${cost}`
}

export function dollars(amount: number): string {
  return `$${amount.toFixed(amount < 1 ? 4 : 2)}`
}
