import { expect, test } from 'vitest'
import { approvals } from '../../src/domain/approvals/index.js'
import { questions } from '../../src/domain/questions/index.js'
import { runs } from '../../src/domain/scripts/runs/run-table.js'
import { create, park } from '../support/growth-workspace.js'
import { meter } from '../support/meter.js'
import { script } from '../support/scripts.js'
import { testWorkspace } from '../support/workspace.js'

/** A guest's project, beside one in which a crowd of approvals and questions waits. */
async function crowded(level: string) {
  const owner = await testWorkspace()
  const [shared, other] = [await create(owner), await create(owner)]
  await owner.call('actor_add', { name: 'bot', kind: 'agent', access: 'write' })
  await owner.call('actor_add', { name: 'gil', kind: 'person', access: 'no_access' })
  await owner.call('creative_share', { id: shared, actor: 'gil', level })
  const asking = (name, id) => script(name, `return ctx.ask('Go?', { topic_id: ${id} })`)
  await owner.call('apply', { files: [asking('near', shared), asking('far', other)] })
  const ask = async (name) => {
    const id = Number((await owner.call('run', { script: name })).run)
    const stored = () => owner.store.read((tx) => runs.getKnown(tx, id))
    await expect.poll(stored, { timeout: 20_000 }).toMatchObject({ wait: { for: 'answer' } })
    return id
  }

  const models = [
    [approvals, await park(owner.as('bot'), other)],
    [runs, await ask('far')],
    [questions, 1],
  ]
  const crowd = () =>
    owner.store.write(async (tx) => {
      for (const [table, id] of models) {
        const { id: _, ...row } = await table.getKnown(tx, id)
        await table.insert(tx, Array(300).fill(row))
      }
    })
  await crowd()
  return { owner, guest: owner.as('gil'), shared, ask, crowd }
}

test.each(['brief', 'attention_list', 'approval_list', 'run_questions', 'question_list'])(
  "a guest's %s reads no more when more waits for others",
  async (name) => {
    const { owner, guest, crowd } = await crowded('write')
    const used = meter(owner.store)
    const cost = async () => {
      Object.assign(used, { calls: 0, rows: 0 })
      await guest.call(name)
      return { ...used }
    }
    await cost()
    const before = await cost()
    await crowd()
    expect(await cost()).toEqual(before)
  },
)

test('behind the crowd, a guest finds its questions and approvals, also of what is deleted', async () => {
  const { owner, guest, shared, ask } = await crowded('admin')
  const tasks = [
    await create(owner, { parent_id: shared }),
    await create(owner, { parent_id: shared }),
  ]
  const parked = [await park(owner.as('bot'), tasks[0]), await park(owner.as('bot'), tasks[1])]
  const operations = [{ action: 'delete', id: tasks[1] }]
  await owner.call('creative_batch_service', { operations })
  const run = await ask('near')

  const idsAfter = async (after_id) =>
    (await guest.call('approval_list', { after_id })).approvals.map(({ id }) => id)
  expect(await idsAfter(undefined)).toEqual(parked)
  expect(await idsAfter(parked[0])).toEqual(parked.slice(1))
  expect((await guest.call('run_questions')).questions).toMatchObject([{ run, topic_id: shared }])
})
