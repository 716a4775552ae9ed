import { describe, expect, test } from 'vitest'
import { type Plan, planStory } from '../support/plan-story.js'
import type { Repository } from '../support/repositories.js'
import { tempFolder } from '../support/workspace.js'

/** A worker, once it waits at the first step that begins like this, as "landing: before git push". */
function workerAt(plan: Plan, place: string, checkout?: Repository) {
  return new Promise<ReturnType<Plan['startWorker']> & { goOn: () => void }>((resolve, reject) => {
    let hasWaited = false
    const worker = plan.startWorker(async (step) => {
      if (hasWaited || !`${plan.attempts()[0]?.stage}: ${step}`.startsWith(place)) return 'go'
      hasWaited = true
      return new Promise((answer) => resolve({ ...worker, goOn: () => answer('go') }))
    }, checkout)
    void worker.ended.then(({ output }) => reject(new Error(`No step ${place}\n${output}`)))
  })
}

async function expectEnds({ ended }: ReturnType<Plan['startWorker']>) {
  const { code, output } = await ended
  expect(code, output).toBe(0)
}

describe.for([
  { target: 'branch', frozen: 'working: after agent', other: 'working: after agent' },
  { target: 'branch', frozen: 'checking: after check', other: 'checking: before check' },
  { target: 'remote', frozen: 'working: before git push', other: 'checking: before check' },
  { target: 'remote', frozen: 'landing: before git push', other: 'landing: before git push' },
  { target: 'remote', frozen: 'landing: after git push', other: 'landing: after git fetch' },
] as const)('a worker is frozen at $frozen, and loses its lease', ({ target, frozen, other }) => {
  test.for(['while another is at the task', 'after another has finished'])(
    'it wakes %s, and each task lands once',
    async (when) => {
      const plan = await planStory({ target, twists: [] })
      const checkout = target === 'remote' ? plan.shared.cloneTo(tempFolder()) : plan.user
      const sleeper = await workerAt(plan, frozen)
      sleeper.freeze()
      plan.lapse()

      async function wake() {
        sleeper.goOn()
        sleeper.signal('SIGCONT')
        // It ends the step that it is at, and takes no other.
        sleeper.signal('SIGTERM')
        await expectEnds(sleeper)
      }
      const successor = await workerAt(plan, other, checkout)
      if (when.startsWith('while')) await wake()
      successor.goOn()
      await expectEnds(successor)
      if (when.startsWith('after')) await wake()

      await plan.expectAllLanded()
      const onBranches = plan.user.lines('log', '--branches', '--name-only', '--format=')
      expect(onBranches).toEqual(expect.arrayContaining(plan.unlandedNotes()))
      await expect.poll(plan.processes).toEqual([])
    },
  )
})
