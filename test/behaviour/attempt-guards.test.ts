import { describe, expect, test } from 'vitest'
import { attemptTeam, hash } from '../support/attempt-team.js'
import { dump, refusalOf } from '../support/workspace.js'

const MINUTE = 60_000

const remove = (id: number, subtree = false) => [
  'creative_batch_service',
  { operations: [{ action: 'delete', id, subtree }] },
]
const update = (id: number, change) => ['creative_update_service', { id, ...change }]

describe("an attempt's own agent", () => {
  test.each([
    ['make a group above it a note', ({ phase }) => update(phase, { note: true })],
    ['delete a group above it alone', ({ phase }) => remove(phase)],
    ['move its group away', ({ plan }) => update(plan, { parent_id: 0 })],
    ['release it', ({ first }) => update(first, { assignee: 'none' })],
    ['have it begun afresh', ({ first }) => ['attempt_stop', { id: first, retry: true }]],
  ])('may not %s', async (_, callOf) => {
    const team = await attemptTeam()
    const { owner, ann, add, plan } = team
    const phase = await add('Phase')
    await add('Done before', { parent_id: phase, progress: 1 })
    await team.update(plan, { parent_id: phase })
    await add('Next phase', { blocked_by: [phase] })
    await owner.call('creative_share', { id: phase, actor: 'ann', level: 'admin' })
    await ann.take()

    const before = await dump(owner.store)
    expect((await refusalOf(ann.call(...callOf({ ...team, phase })))).message).toMatch(/attempt/)
    expect(await dump(owner.store)).toEqual(before)
  })

  test('reads no later review through an old report, once it has lost its access', async () => {
    const { owner, ann, plan, first: id } = await attemptTeam()
    const { submit, report } = await ann.take()
    const { commit } = await submit()
    await owner.call('creative_share', { id: plan, actor: 'ann', level: 'no_access' })
    await owner.call('attempt_review', { id, commit, verdict: 'send_back', comments: 'Secret' })
    expect(JSON.stringify(await report('released'))).not.toContain('Secret')

    await owner.call('attempt_stop', { id, reason: 'Secret' })
    expect(JSON.stringify(await report('released'))).not.toContain('Secret')
  })

  test('keeps a task that it took from a lapsed claim after a long rest', async () => {
    const { ann, bob, add, clock, first, show, update: change } = await attemptTeam()
    await change(await add('Old'), { assignee: 'me' }, ann)
    await change(first, { assignee: 'me' }, bob)
    clock.advance(600 * MINUTE)
    await ann.take({ under: first })
    expect(await show(first)).toMatchObject({ assignee: 'ann', attempt: 'working' })
  })
})

describe('a worker', () => {
  test('with no check takes no step of an attempt that began with one', async () => {
    const { ann, clock } = await attemptTeam({ review: 'none' })
    await (await ann.take()).work()
    clock.advance(2 * MINUTE)
    expect((await ann.standing({ has_check: false })).can_move).toBe(false)

    const { commit, report } = await ann.take()
    await report('checked', { commit, passed: true })
    expect((await ann.standing({ has_check: false })).can_move).toBe(false)
  })

  test("that runs another reviewer does not review in the first one's name", async () => {
    const { owner, ann, clock, first } = await attemptTeam({ review: 'bob', runs_reviewer: true })
    await owner.call('actor_add', { name: 'cy', kind: 'agent', access: 'write' })
    await (await ann.take()).submit()
    clock.advance(2 * MINUTE)

    const { commit, report } = await ann.take({ review: 'cy' })
    await report('reviewed', { commit, verdict: 'approve', cost_usd: 1 })
    const { steps, cost } = await owner.call('attempt_show', { id: first })
    expect(steps.at(-1)).toMatchObject({ kind: 'approved', by: 'cy' })
    expect(cost.agents[0]).toMatchObject({ agent: 'cy', usd: 1 })
  })

  test('that runs no reviewer leaves such a review to a person', async () => {
    const { ann } = await attemptTeam({ review: 'bob', runs_reviewer: true })
    await (await ann.take()).submit(false)
    const { submit } = await ann.take({ review: 'none', runs_reviewer: false })
    expect(await submit()).toMatchObject({ stage: 'in_review', review: 'person' })
    expect((await ann.standing()).running.count).toBe(0)
  })

  test('cannot give the verdict of a reviewer who has been deactivated', async () => {
    const { owner, ann } = await attemptTeam({ review: 'bob', runs_reviewer: true })
    const { submit, report } = await ann.take()
    const { commit } = await submit()
    await owner.call('actor_deactivate', { actor: 'bob' })
    expect(await report('reviewed', { commit, verdict: 'approve' })).toMatchObject({
      held: false,
      attempt: { stage: 'in_review', review: 'person' },
    })
  })
})

describe('a prompt', () => {
  test('holds no private message', async () => {
    const { owner, ann, first: id } = await attemptTeam()
    await owner.call('message_post', { topic_id: id, content: 'Open' })
    await owner.call('message_post', { topic_id: id, content: 'Secret', to: ['ann'] })
    expect(await ann.call('topic_messages', { topic_ids: [id] })).toContain('Secret')

    const context = await ann.call('creative_context', { id })
    expect(context).toContain('Open')
    expect(context).not.toContain('Secret')
  })

  test('keeps no copy of an answer that was deleted', async () => {
    const { owner, ann, first: id } = await attemptTeam()
    const { work } = await ann.take()
    await ann.call('question_ask', { id, text: 'Which key?' })
    await work()
    const { message_id } = await owner.call('question_answer', { id, answer: 'Secret' })
    await owner.call('message_delete', { id: message_id })
    expect(await ann.call('creative_context', { id })).not.toContain('Secret')
    expect(JSON.stringify(await ann.take())).not.toContain('Secret')
  })
})

test.each([{ max_cost: 3 }, { max_attempts: 1 }])(
  'deleting a task frees nothing of the budget %o',
  async (budget) => {
    const { owner, ann, add, plan, first, update: change } = await attemptTeam(budget)
    const group = await add('Group', { parent_id: plan })
    await change(first, { parent_id: group })
    await (await ann.take()).work({ commit: hash(1), cost_usd: 3 })
    await owner.call(...remove(group, true))

    const [[limit, used]] = Object.entries(budget)
    for (const under of [plan, undefined])
      expect((await ann.standing({ under }))?.budget).toMatchObject({ limit, used })
  },
)

test('an attempt that no worker goes on with waits for a person', async () => {
  const { owner, ann, add, clock, first } = await attemptTeam()
  const stalled = async () =>
    (await owner.call('attention_list', { kind: 'stalled_attempt' })).items
  const other = await add('Other')
  await (await ann.take()).submit(false)
  expect(await stalled()).toEqual([])

  // Its worker is only busy.
  const busy = await ann.take({ under: other, lease: 600 })
  clock.advance(2 * MINUTE)
  expect(await stalled()).toEqual([])

  await busy.submit()
  expect(await stalled()).toMatchObject([
    { about: { creative_id: first }, detail: expect.stringMatching(/No worker of ann/) },
  ])
  await ann.take()
  expect(await stalled()).toEqual([])
})
