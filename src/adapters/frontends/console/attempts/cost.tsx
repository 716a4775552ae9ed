import type { VNode } from 'preact'
import { formatNumber } from '../../../../domain/core/index.js'
import { type Cost, costMark } from '../../../../domain/tree/index.js'

export function tokensText({ input_tokens, output_tokens }: Cost): string | undefined {
  if (input_tokens + output_tokens === 0) return undefined
  return `${formatNumber(input_tokens)} tokens in, ${formatNumber(output_tokens)} out`
}

export function CostText({ cost }: { cost: Cost }): VNode {
  return <bdi title={tokensText(cost)}>{costMark(cost)}</bdi>
}
