import { requireOperator } from '../access/levels.js'
import { defineCommand, step } from '../commands/command.js'
import * as field from '../commands/fields.js'
import type { NextStep } from '../commands/refusal.js'
import type { Scope } from '../commands/scope.js'
import { counted, formatNumber } from '../text/words.js'
import { checkSchedules } from './check-schedules.js'
import { checkSlots } from './check-slots.js'
import { checkTopics } from './check-topics.js'
import { checkTree } from './check-tree.js'
import { type Finding, Findings } from './findings.js'

export interface Diagnosis {
  /** Whether all is as it should be now. */
  readonly healthy: boolean
  readonly problem_count: number
  readonly fixed_count: number
  /** The first hundred. */
  readonly problems: readonly Finding[]
  readonly next?: readonly NextStep[]
}

export const doctorCommand = defineCommand({
  name: 'doctor',
  description:
    'Work out every derived value anew, such as progress and counters, and report what differs. For operators.',
  reach: 'person',
  destructive: true,
  input: () => ({ fix: field.flag('Also mend it').default(false) }),
  kind: 'write',
  asRead: ({ fix }) => (fix ? undefined : (scope) => examine(scope, new Findings(scope.tx), false)),
  run: ({ fix }, scope): Promise<Diagnosis> =>
    examine(scope, new Findings(scope.tx, fix ? scope.tx : undefined), fix),
  render({ problem_count, fixed_count, problems }) {
    const lines = problems.map(
      ({ table, id, problem, fixable, remedy = 'only a backup can mend this' }) =>
        `${table}${id === null ? '' : ` ${id}`}: ${problem}${fixable ? '' : ` (${remedy})`}`,
    )
    const fixed = fixed_count > 0 ? `, and mended ${formatNumber(fixed_count)}` : ''
    return [
      ...lines,
      problem_count === 0
        ? 'No problems found.'
        : `Found ${counted(problem_count, 'problem')}${fixed}.`,
    ].join('\n')
  },
})

async function examine(
  { actor, services }: Scope,
  findings: Findings,
  isRepairing: boolean,
): Promise<Diagnosis> {
  requireOperator(actor)
  await checkTree(findings)
  await checkTopics(findings)
  await checkSlots(findings)
  await checkSchedules(findings, services)

  const { count, unfixable, listed } = findings
  const fixed_count = isRepairing ? count - unfixable : 0
  return {
    healthy: count === fixed_count,
    problem_count: count,
    fixed_count,
    problems: listed,
    ...(!isRepairing &&
      count > unfixable && { next: [step('Mend them', 'doctor', { fix: true })] }),
  }
}
