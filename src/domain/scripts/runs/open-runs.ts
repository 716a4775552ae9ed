import { firstById, ifFewer, inOrder, type Scope, takeFirst } from '../../core/index.js'
import { runs, type RunStatus } from './run-table.js'
import { maySee, type Run } from './runs.js'

interface Wanted {
  readonly statuses: readonly RunStatus[]
  /** Only those that were due before this time. */
  readonly dueBefore?: number
}

/** The first that the caller may see, by rising id. */
export function openRuns(
  { tx, actor }: Scope,
  { statuses, dueBefore }: Wanted,
  page: { after: number; limit: number },
): Promise<Run[]> {
  const few = (range: Parameters<typeof runs.count>[1]) => async (limit: number) =>
    ifFewer(await runs.find(tx, { ...range, limit }), limit)
  const isWanted = (run: Run) =>
    statuses.includes(run.status) && run.due_at < (dueBefore ?? Infinity) && maySee(actor, run)

  const found = inOrder<{ id: number }, Run, Run>({
    async stretch(last, limit) {
      const inStatus = (status: RunStatus) =>
        runs.find(tx, { index: 'status', equal: [status], gt: [last?.id ?? 0], limit })
      return firstById(await Promise.all(statuses.map(inStatus)), { limit })
    },
    compare: (a, b) => a.id - b.id,
    keep: async (rows) => rows.filter(isWanted),
    after: { id: page.after },
    count: page.limit,
    shortcuts: [
      ...(actor.operator ? [] : [few({ index: 'starter', equal: [actor.id] })]),
      ...(dueBefore === undefined ? [] : [few({ index: 'due', lt: [dueBefore] })]),
    ],
    isNarrow: !actor.operator,
  })
  return takeFirst(found, page.limit)
}
