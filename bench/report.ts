import type { Row, Target } from './measure.js'

export const HEADER = [
  '| Row | Work | Median (95th percentile), ms | Ratio | Target | Holds |',
  '| --- | --- | --- | --- | --- | --- |',
].join('\n')

export function lineOf(row: Row): string {
  const { group, work, figures, ratio } = row
  const { text, holds } = ruleOf(row)
  if (ratio === undefined || !Number.isFinite(ratio))
    return cells(group, work, figures, '', text, 'not measured')
  return cells(group, work, figures, ratio.toFixed(2), text, holds(ratio) ? 'yes' : 'NO')
}

/** For a group that broke off. */
export function faultLine(group: string, error: unknown): string {
  const why = error instanceof Error ? error.message : String(error)
  return cells(group, 'The rest of this group', why.slice(0, 300), '', '', 'not measured')
}

function ruleOf(target: Target): { text: string; holds: (ratio: number) => boolean } {
  if ('atMost' in target)
    return { text: `≤ ${target.atMost}`, holds: (ratio) => ratio <= target.atMost }
  if ('atLeast' in target)
    return { text: `≥ ${target.atLeast}`, holds: (ratio) => ratio >= target.atLeast }
  return { text: `< ${target.under}`, holds: (ratio) => ratio < target.under }
}

function cells(...texts: string[]): string {
  return `| ${texts.map((text) => text.replace(/[\s|]+/g, ' ')).join(' | ')} |`
}
