import fc from 'fast-check'
import { expect, test } from 'vitest'
import { testWorkspace } from '../support/workspace.js'

interface Task {
  readonly id: number
  readonly parent: number
  readonly origin: number
  readonly blockers: readonly number[]
}

/** Does the work in every way that it can be done, and sees whether any is left. */
function canAllBeDone(tasks: readonly Task[]): boolean {
  const [started, done] = [new Set([0]), new Set([0])]
  for (let before = 0; before < started.size + done.size;) {
    before = started.size + done.size
    for (const { id, parent, origin, blockers } of tasks) {
      if (started.has(parent) && blockers.every((one) => done.has(one))) started.add(id)
      const parts = tasks.filter((one) => one.parent === id)
      if (started.has(id) && done.has(origin) && parts.every((one) => done.has(one.id)))
        done.add(id)
    }
  }
  return tasks.every(({ id }) => done.has(id))
}

const action = fc.constantFrom('block', 'block', 'block', 'move', 'move', 'add', 'link')
const steps = fc.array(fc.tuple(action, fc.nat(999), fc.nat(999)), { minLength: 60, maxLength: 60 })

test('among many blockers, a change is refused just when some work could then never be done', async () => {
  let refused = 0
  const play = async (plan) => {
    const workspace = await testWorkspace()
    let tasks: Task[] = []
    const add = (args) => workspace.call('creative_create_service', { description: 'A', ...args })
    while (tasks.length < 16)
      tasks.push({ id: (await add({})).id, parent: 0, origin: 0, blockers: [] })

    for (const [kind, first, second] of plan) {
      const plain = tasks.filter(({ origin }) => origin === 0)
      const subjects = kind === 'move' ? tasks : plain
      const [a, b] = [subjects[first % subjects.length], plain[second % plain.length]]
      if (a === b) continue

      const edit = (change) => tasks.map((one) => (one === a ? { ...a, ...change } : one))
      const update = (args) => workspace.call('creative_update_service', { id: a.id, ...args })
      const child = (more) => (id) => [
        ...tasks,
        { id, parent: a.id, origin: 0, blockers: [], ...more },
      ]
      const [call, after] = {
        block: [
          () => update({ add_blockers: [b.id] }),
          () => edit({ blockers: [...a.blockers, b.id] }),
        ],
        move: [() => update({ parent_id: b.id }), () => edit({ parent: b.id })],
        add: [() => add({ parent_id: a.id, blocked_by: [b.id] }), child({ blockers: [b.id] })],
        link: [() => add({ parent_id: a.id, origin_id: b.id }), child({ origin: b.id })],
      }[kind]
      const isTwin =
        kind === 'link' && tasks.some((one) => one.parent === a.id && one.origin === b.id)
      if (isTwin) continue

      const { id, code, message } = await call().catch((error) => error)
      expect(code === undefined, `${kind} ${a.id} ${b.id}: ${message}`).toBe(
        canAllBeDone(after(-1)),
      )
      if (code === undefined) tasks = after(id)
      else refused++
    }
  }
  await fc.assert(fc.asyncProperty(steps, play), { seed: 1, numRuns: 15, endOnFailure: true })
  expect(refused).toBeGreaterThan(50)
})
