import type { NextStep } from '../../ports/index.js'
import { requireOperator } from '../access/index.js'
import {
  counted,
  defineCommand,
  field,
  type Finding,
  Findings,
  formatNumber,
  type Module,
  type Scope,
  step,
} from '../core/index.js'

export interface Diagnosis {
  /** Whether all is as it should be now. */
  readonly healthy: boolean
  readonly problem_count: number
  readonly fixed_count: number
  /** The first hundred. */
  readonly problems: readonly Finding[]
  /** What could not be checked. */
  readonly warnings?: readonly string[]
  readonly next?: readonly NextStep[]
}

export const doctorCommand = (modules: readonly Module[]) =>
  defineCommand({
    name: 'doctor',
    description:
      'Recompute every derived value, such as progress and counters, and report what differs. For operators.',
    reach: 'person',
    destructive: true,
    grows: [{ with: 'workspace', why: 'It checks every row.' }],
    input: () => ({ fix: field.flag('Also repair it').default(false) }),
    kind: 'write',
    asRead: ({ fix }) =>
      fix ? undefined : (scope) => examine(modules, scope, new Findings(scope.tx), false),
    run: ({ fix }, scope): Promise<Diagnosis> =>
      examine(modules, scope, new Findings(scope.tx, fix ? scope.tx : undefined), fix),
    render: diagnosisText,
  })

export function diagnosisText({ problem_count, fixed_count, problems }: Diagnosis): string {
  const lines = problems.map(
    ({ table, id, problem, fixable, remedy = 'only a backup can repair this' }) =>
      `${table}${id === null ? '' : ` ${id}`}: ${problem}${fixable ? '' : ` (${remedy})`}`,
  )
  const fixed = fixed_count > 0 ? `, and repaired ${formatNumber(fixed_count)}` : ''
  return [
    ...lines,
    problem_count === 0
      ? 'No problems found.'
      : `Found ${counted(problem_count, 'problem')}${fixed}.`,
  ].join('\n')
}

async function examine(
  modules: readonly Module[],
  { actor, services }: Scope,
  findings: Findings,
  isRepairing: boolean,
): Promise<Diagnosis> {
  requireOperator(actor)
  for (const module of modules) await module.doctor?.(findings, services)

  const { count, unfixable, listed, warnings } = findings
  const fixed_count = isRepairing ? count - unfixable : 0
  return {
    healthy: count === fixed_count,
    problem_count: count,
    fixed_count,
    problems: listed,
    ...(warnings.length > 0 && { warnings }),
    ...(!isRepairing &&
      count > unfixable && { next: [step('Repair them', 'doctor', { fix: true })] }),
  }
}
