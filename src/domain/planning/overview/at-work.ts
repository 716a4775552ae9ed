import { actorsById, allows } from '../../access/index.js'
import { findAttempts, isLeased, OPEN_STAGES } from '../../attempts/index.js'
import { groupBy, isoTime, type Scope } from '../../core/index.js'
import { type AttemptStage, type Creative, eventsBack } from '../../tree/index.js'

const MOST_TASKS = 100

export interface Work {
  readonly id: number
  readonly title: string
  /** Without an attempt, it is `claimed` or `assigned`. */
  readonly stage: AttemptStage | 'claimed' | 'assigned'
  /** When it came to that stage. */
  readonly since: string
  /** The rest come with an attempt. `running` says that a worker holds it now. */
  readonly attempt?: number
  readonly round?: number
  readonly rounds?: number
  readonly running?: boolean
  readonly may_stop?: boolean
}

/** What one agent, or one person, has in hand. */
export interface ActorLane {
  readonly actor: string
  readonly tasks: readonly Work[]
}

/** Open attempts come before what is only claimed. */
export async function loadActorLanes(
  scope: Scope,
  top: Creative | undefined,
  active: readonly Creative[],
): Promise<{ lanes: ActorLane[]; isCut: boolean }> {
  const search = { top, stages: OPEN_STAGES, level: 'read', limit: MOST_TASKS + 1 } as const
  const attempted = (await findAttempts(scope, search)).map(({ attempt, task, level }) => ({
    actorId: attempt.agent_id,
    work: {
      id: task.id,
      title: task.title,
      stage: attempt.stage,
      since: isoTime(attempt.updated_at),
      attempt: attempt.id,
      round: attempt.round,
      rounds: attempt.rounds,
      running: isLeased(attempt, scope.now),
      may_stop: !scope.readOnly && allows(level, 'write'),
    },
  }))
  const plain = active.filter(({ attempt_id }) => attempt_id === 0)
  const taken = await Promise.all(
    plain.slice(0, Math.max(0, MOST_TASKS - attempted.length)).map(async (task) => ({
      actorId: task.assignee_id,
      work: await takenWork(scope, task),
    })),
  )

  const all = [...attempted.slice(0, MOST_TASKS), ...taken]
  const actors = await actorsById(
    scope.tx,
    all.map(({ actorId }) => actorId),
  )
  const lanes = [...groupBy(all, ({ actorId }) => actorId)]
    .sort(([a], [b]) => a - b)
    .map(([id, own]) => ({ actor: actors.get(id)?.name ?? '', tasks: own.map(({ work }) => work) }))
  return { lanes, isCut: attempted.length + plain.length > MOST_TASKS }
}

async function takenWork({ tx }: Scope, task: Creative): Promise<Work> {
  const { id, title, claimed } = task
  const work = { id, title, stage: claimed ? 'claimed' : 'assigned' } as const
  for await (const edit of eventsBack(tx, task))
    if (edit.after.assignee_id !== undefined) return { ...work, since: isoTime(edit.created_at) }
  return { ...work, since: isoTime(task.created_at) }
}
