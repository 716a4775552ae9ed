import type { Usage } from '../../kit/worker-terms.js'

export function addUsage(earlier: Usage | undefined, later: Usage): Usage {
  return combine(later, earlier, 1)
}

/** What was used between two running totals. A total that fell was counted afresh. */
export function usageSince(earlier: Usage | undefined, total: Usage): Usage {
  return earlier && earlier.input_tokens > total.input_tokens ? total : combine(total, earlier, -1)
}

function combine(usage: Usage, other: Usage | undefined, sign: 1 | -1): Usage {
  if (!other) return usage
  const hasCost = usage.cost_usd !== undefined || other.cost_usd !== undefined
  const cost = (usage.cost_usd ?? 0) + sign * (other.cost_usd ?? 0)
  return {
    input_tokens: usage.input_tokens + sign * other.input_tokens,
    cached_tokens: usage.cached_tokens + sign * other.cached_tokens,
    output_tokens: usage.output_tokens + sign * other.output_tokens,
    ...(hasCost && { cost_usd: Math.round(cost * 1e9) / 1e9 }),
  }
}
