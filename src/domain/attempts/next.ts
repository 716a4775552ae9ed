import { PleachError } from '../../ports/index.js'
import { findActorFor, isKnownTo, refuseDeactivated, unknownActor } from '../access/index.js'
import { defineCommand, present, type Scope, type WriteScope } from '../core/index.js'
import { claim, type Creative, creatives, saveTree, WorkingSet } from '../tree/index.js'
import { applyEvent } from './apply.js'
import { type Attempt, attempts, BY_A_PERSON, landingQueue } from './attempts.js'
import { choose } from './choose.js'
import { newLease } from './leases.js'
import { attemptLine, handedAttempt, type HandedAttempt } from './payload.js'
import { nextFields, type NextInput, readRequest, type Request } from './request.js'
import { FIRST_STATE } from './rules.js'
import { canMove, type Standing, standingOf } from './standing.js'

export interface Taken {
  readonly attempt: HandedAttempt
  /** The secret of this lease. Keep it from the agent's program. */
  readonly token: string
  /** Its last worker did not let go of it: that one's lease ran out. */
  readonly taken_over?: true
}

export interface NoAttempt {
  readonly attempt: null
  readonly standing: Standing
}

export const nextAttempt = defineCommand({
  name: 'attempt_next',
  description:
    'For a worker: take the next step of an attempt, or begin one on a ready task. ' +
    'Keep it with attempt_heartbeat, and end the step with attempt_report. ' +
    'With nothing to take, it says where the tasks stand.',
  group: 'tasks',
  reach: 'direct',
  secrets: ['token', 'holding'],
  grows: [
    {
      with: 'workspace',
      in: ['attempts', 'creatives', 'shares'],
      why: "It reads the place's open attempts, and for a budget all of them. To say where things stand, it reads up to 2,000 tasks.",
    },
  ],
  routine: true,
  input: nextFields,
  kind: 'outside',
  readOnly: false,
  abortable: true,
  async run(input, outside): Promise<Taken | NoAttempt> {
    const reading = <T>(body: (scope: Scope, request: Request) => Promise<T>) =>
      outside.read(async (scope) => body(scope, await readRequest(scope, input)))
    await reading(requireReview)

    // A lease runs out with no write, so there is a poll too.
    const tables = [attempts.schema.name, creatives.schema.name]
    const wait = { tables, seconds: input.wait ?? 0, pollMs: 1000 }
    const taken = await outside.waitFor(wait, async () => {
      const outlook = await reading(outlookOf)
      if (outside.options.signal?.aborted || outlook === 'wait') return undefined
      return outlook === 'drained' ? null : outside.write((scope) => take(scope, input))
    })
    return taken ?? { attempt: null, standing: await reading(standingOf) }
  },
  render: ({ attempt }) => (attempt ? attemptLine(attempt) : 'There is nothing to take.'),
})

async function outlookOf(scope: Scope, request: Request): Promise<'take' | 'wait' | 'drained'> {
  if (await choose(scope, request)) return 'take'
  return request.drain && !(await canMove(scope, request)) ? 'drained' : 'wait'
}

async function take(scope: WriteScope, input: NextInput): Promise<Taken | undefined> {
  const request = await readRequest(scope, input)
  const choice = await choose(scope, request)
  if (!choice) return undefined

  if (choice.attempt?.stage === 'landing') await revokeLandings(scope, choice.attempt)
  const lease = newLease(scope, choice.attempt?.tokens ?? [], Math.round(input.lease * 1000))
  const attempt = choice.attempt
    ? await applyEvent(
        scope,
        choice.attempt,
        { kind: 'taken' },
        { ...lease, ...(await reviewOnTaking(scope, request, choice.attempt)) },
      )
    : await begin(scope, request, choice.task, lease)
  return {
    attempt: await handedAttempt(scope, attempt),
    token: present(lease.tokens[0], 'token'),
    ...(choice.attempt && choice.attempt.lease_until !== 0 && { taken_over: true }),
  }
}

/** A worker whose lease on a landing has run out must not come back beside the next one. */
async function revokeLandings({ tx }: WriteScope, next: Attempt): Promise<void> {
  const queue = await landingQueue(tx, next.place)
  const lapsed = queue.filter(({ id, lease_until }) => id !== next.id && lease_until !== 0)
  await attempts.update(
    tx,
    lapsed.map(({ id }) => ({ id, lease_until: 0 })),
  )
}

async function begin(
  scope: WriteScope,
  request: Request,
  task: Creative,
  lease: ReturnType<typeof newLease>,
): Promise<Attempt> {
  const { tx, actor, now } = scope
  const { place, into, rounds, has_check, runs_reviewer } = request
  const attempt = await attempts.insertOne(tx, {
    creative_id: task.id,
    agent_id: actor.id,
    place,
    into,
    ...(await requireReview(scope, request)),
    runs_reviewer,
    rounds,
    has_check,
    ...FIRST_STATE,
    approved_by: 0,
    turn_id: 0,
    report: '',
    session: '',
    spendings: [],
    micros: 0,
    unpriced: false,
    unsettled: false,
    ...lease,
    reports: [],
    created_at: now,
    updated_at: now,
    ended_at: 0,
  })

  const set = new WorkingSet(scope)
  const copy = set.revise(task)
  if (copy.assignee_id !== actor.id) await claim(scope, copy)
  Object.assign(copy, { attempt_id: attempt.id, attempt_stage: attempt.stage })
  await saveTree(set)
  return attempt
}

/** A reviewer that the last worker ran gives way to the one that this worker runs, or else to a person. */
async function reviewOnTaking(
  scope: Scope,
  request: Request,
  { stage, review, runs_reviewer }: Attempt,
): Promise<Partial<Attempt>> {
  if (stage === 'landing' || review !== 'agent' || !runs_reviewer) return {}
  const asked = await requireReview(scope, request)
  return request.runs_reviewer && asked.review === 'agent' ? asked : BY_A_PERSON
}

async function requireReview(
  scope: Scope,
  { review: reference }: Request,
): Promise<Pick<Attempt, 'review' | 'reviewer_id'>> {
  const word = reference.toLowerCase()
  if (word === 'person' || word === 'none') return { review: word, reviewer_id: 0 }

  const reviewer = await findActorFor(scope, reference)
  if (!reviewer || !isKnownTo(scope.actor, reviewer)) throw unknownActor(reference)
  refuseDeactivated(reviewer)
  if (reviewer.id === scope.actor.id || reviewer.kind !== 'agent') {
    const cause = reviewer.kind === 'agent' ? 'cannot review its own work' : 'is no agent'
    throw new PleachError(
      'invalid',
      `${reviewer.name} ${cause}. For the review, name another agent, "person" or "none".`,
    )
  }
  return { review: 'agent', reviewer_id: reviewer.id }
}
