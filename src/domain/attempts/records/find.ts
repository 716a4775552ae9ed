import { PleachError } from '../../../ports/index.js'
import { allows, isWithin } from '../../access/index.js'
import {
  field,
  firstById,
  ifFewer,
  inOrder,
  type Level,
  type Scope,
  step,
  takeFirst,
} from '../../core/index.js'
import {
  type AttemptStage,
  type Creative,
  requireCreative,
  seeIds,
  smallReach,
  smallSubtree,
} from '../../tree/index.js'
import { type Attempt, attempts, lastAttemptOn } from '../attempts.js'

export const attemptFields = () => ({
  id: field.id('The task'),
  attempt: field.id('One of its attempts, if not the last').optional(),
})

/** The named attempt on a task that the caller may read, or else its last. */
export async function requireAttempt(
  scope: Scope,
  { id, attempt: attemptId }: { id: number; attempt?: number },
): Promise<Attempt> {
  const task = await requireCreative(scope, id, 'read')
  const attempt = await (attemptId === undefined
    ? lastAttemptOn(scope.tx, task.id)
    : attempts.getOne(scope.tx, attemptId))
  if (attempt?.creative_id === task.id) return attempt

  const which = attemptId === undefined ? 'had no attempt' : `no attempt ${attemptId}`
  throw new PleachError('not_found', `Creative ${id} has ${which}.`, {
    next: [step('List the attempts on it and under it', 'attempt_list', { under: id })],
  })
}

export interface Found {
  readonly attempt: Attempt
  readonly task: Creative
  /** The caller's access to the task. */
  readonly level: Level
}

export interface Search {
  readonly stages?: readonly AttemptStage[]
  /** Only the failed ones that wait for a person. */
  readonly isUnsettled?: true
  readonly top?: Creative
  /** What the caller needs on the task. */
  readonly level: Level
  readonly descending?: boolean
  /** Only those that come after this id, in that direction. */
  readonly after?: number
  readonly limit: number
  readonly keep?: (found: Found) => boolean | Promise<boolean>
}

/** Attempts in the order of their ids. Where none is in these stages, it is one look at an index for each. */
export function findAttempts(scope: Scope, search: Search): Promise<Found[]> {
  const { tx } = scope
  const {
    stages,
    isUnsettled,
    top,
    level,
    descending = false,
    after,
    limit,
    keep = () => true,
  } = search

  const attemptsOn = async (tasks: Creative[] | undefined, most: number) => {
    if (!tasks) return undefined
    const ids = tasks.filter(({ attempt_stage }) => attempt_stage !== '').map(({ id }) => id)
    return ifFewer(await attempts.find(tx, { index: 'creative', equal: [ids], limit: most }), most)
  }

  const found = inOrder<{ id: number }, Attempt, Found>({
    async stretch(last, count) {
      const page = {
        ...(last && { [descending ? 'lt' : 'gt']: [last.id] }),
        descending,
        limit: count,
      }
      if (isUnsettled) return attempts.find(tx, { index: 'unsettled', equal: [true], ...page })
      if (!stages) return attempts.find(tx, { index: 'id', ...page })
      const lists = stages.map((stage) =>
        attempts.find(tx, { index: 'stage', equal: [stage], ...page }),
      )
      return firstById(await Promise.all(lists), page)
    },
    compare: (a, b) => (descending ? b.id - a.id : a.id - b.id),
    async keep(rows) {
      const staged = rows.filter(({ stage, unsettled }) =>
        isUnsettled ? unsettled : (stages?.includes(stage) ?? true),
      )
      const seen = await seeIds(
        scope,
        staged.map((row) => row.creative_id),
      )
      const allowed = staged.flatMap((attempt) => {
        const { content: task, contentLevel = 'no_access' } = seen.get(attempt.creative_id) ?? {}
        const isWanted = task && allows(contentLevel, level) && (!top || isWithin(task, top))
        return isWanted ? { attempt, task, level: contentLevel } : []
      })
      const kept = await Promise.all(allowed.map(async (one) => keep(one)))
      return allowed.filter((_, at) => kept[at])
    },
    after: after ? { id: after } : undefined,
    count: limit,
    isNarrow: top?.children === 0,
    shortcuts: [
      async (most) => attemptsOn(await smallSubtree(tx, top, most), most),
      async (most) => attemptsOn(await smallReach(scope, most, level), most),
    ],
  })
  return takeFirst(found, limit)
}
