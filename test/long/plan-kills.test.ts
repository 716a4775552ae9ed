import { describe, expect, test } from 'vitest'
import { type Plan, planStory, type Story } from '../support/plan-story.js'

/** A call that only reads leaves all as it was, so the kill before it stands for the one after it. */
const AFTER_READING =
  /^after git (version|rev-parse|rev-list|status|config -z|check-|merge-base|diff-tree|for-each-ref|remote|worktree list)/

/** These run beside whatever the worker does next. */
const CLEANING_UP = /git (for-each-ref .*merged=|update-ref -d|push .* :refs)/

/** Without what differs from one run to the next: hashes, paths and ids. */
const kindOf = (step: string) =>
  step
    .replaceAll(/task-[\w-]+/g, 'TASK')
    .replace(/--message=.*/, '')
    .replaceAll(/\b[0-9a-f]{8,}\b/g, 'HASH')
    .replaceAll(/(?<=[ =])\/\S+/g, 'PATH')
    .replaceAll(/\d+/g, 'N')

/** To git, the rounds after an answer, a failed check and a review are alike. */
function roundOf({ round, answers, feedback_kind }, step: string): string {
  if (!step.includes(' git ')) return `${round} ${answers}`
  if (feedback_kind === 'conflict') return 'after a conflict'
  return round === 1 && answers === '' ? 'at first' : 'again'
}

/** Names the steps of one worker, so that the same step of another worker has the same name. */
function stepNamer(plan: Plan) {
  const counts = new Map<string, number>()
  let where = 'start'

  return (step: string): string => {
    if (CLEANING_UP.test(step)) return kindOf(step)

    const attempt = plan.attempts().at(-1)
    if (attempt?.lease_until > Date.now()) where = `${attempt.stage} ${roundOf(attempt, step)}`
    else if (where !== 'start') where = 'between'
    const name = `${where}: ${kindOf(step)}`
    // A landing that waits is tried any number of times.
    if (plan.isInTheWay()) return `${name} (in vain)`

    const inRound = [name, attempt?.id, attempt?.round].join()
    counts.set(inRound, (counts.get(inRound) ?? 0) + 1)
    return `${name} #${counts.get(inRound)}`
  }
}

/** Runs the plan to its end, and kills each worker at the first step at which none was killed yet. */
async function runWithKills(plan: Plan, killedAt: Set<string>, among: RegExp): Promise<void> {
  for (;;) {
    const nameOf = stepNamer(plan)
    let isKilled = false
    const worker = plan.startWorker(async (step) => {
      if (!isKilled) {
        const name = nameOf(step)
        if (killedAt.has(name) || !among.test(name) || AFTER_READING.test(step)) return 'go'
        killedAt.add(name)
        isKilled = worker.signal('SIGKILL')
      }
      await worker.ended
      // Any other program hangs, since ending it is the product's job.
      return step.includes(' git ') ? 'fail' : new Promise(() => {})
    })

    const { code, output } = await worker.ended
    plan.expectEditsKept()
    if (isKilled) plan.lapse()
    else if (code === 0) return
    else expect(await plan.actAsPerson(), `After ${[...killedAt].at(-1)}\n${output}`).toBe(true)
  }
}

describe(
  'a worker is killed before and after every step, and started again',
  { timeout: 900_000 },
  () => {
    test.for<Story & { among?: RegExp }>([
      { target: 'branch', twists: ['question', 'failed check', 'sent back', 'conflict'] },
      // The other steps are those of any branch.
      { target: 'checkout', twists: [], among: /^landing/ },
      { target: 'remote', twists: [] },
    ])(
      'each task lands once on a $target, and nothing is lost or left',
      async ({ among = /^/, ...story }) => {
        const killedAt = new Set<string>()
        const plans: Plan[] = []

        // A restart takes other steps than a first try does, so this goes on until a run has no new one.
        for (let known = -1; known < killedAt.size;) {
          known = killedAt.size
          const plan = await planStory(story)
          plans.push(plan)
          await runWithKills(plan, killedAt, among)
          await plan.expectAllLanded()
          expect(plan.unlandedNotes()).toEqual([])
          plan.expectCleanedUp()
        }

        expect([...killedAt].join('\n')).toMatch(
          /^landing.*after git (update-ref|push|merge .*--ff-only)/m,
        )
        await expect.poll(() => plans.flatMap((plan) => plan.processes())).toEqual([])
      },
    )
  },
)
