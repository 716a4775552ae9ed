import { expect, test } from 'vitest'
import { contents, dispatchTeam } from '../support/dispatch-team.js'
import { expectRefused } from '../support/topic-team.js'

const NONE = { task_id: null }
const MINUTE = 60_000

test.each([
  ['private', { to: 'bot' }],
  ['public', {}],
])('a %s turn that nobody takes lets others by after a minute, and is kept', async (_, args) => {
  const { owner, ada, clock, post, take, finish } = await dispatchTeam()
  await post('@bot one', args)
  await post('@ada two')
  clock.advance(MINUTE - 1)
  expect(await take(ada)).toMatchObject(NONE)

  clock.advance(1)
  expect((await ada.call('brief', { format: 'json' })).next[0].tool).toBe('task_next')
  const second = await take(ada)
  expect(contents(second.messages)).toEqual(['@ada two'])
  expect(await take()).toMatchObject(NONE)
  expect((await owner.call('doctor')).problems).toEqual([])

  await finish(second, { reply: 'done' }, ada)
  expect(await take()).toMatchObject({ messages: [{ content: '@bot one' }], attempt: 1 })
})

test('nobody waits twice for a stopped agent, but they do once it is back', async () => {
  const { ada, clock, post, take, finish } = await dispatchTeam()
  await post('@bot @ada one')
  clock.advance(MINUTE)
  await finish(await take(ada), { reply: 'done' }, ada)
  await post('@ada two')
  const second = await take(ada)
  expect(contents(second.messages)).toEqual(['@ada two'])

  await post('@ada three')
  expect(await take()).toMatchObject(NONE)
  await finish(second, { reply: 'done' }, ada)
  expect(await take(ada)).toMatchObject(NONE)
  expect(contents((await take()).messages)).toEqual(['@bot @ada one'])
})

test('those behind keep their order, and each stopped agent costs one minute', async () => {
  const { ada, addAgent, clock, post, take, finish } = await dispatchTeam()
  const cy = await addAgent('cy')
  await post('@bot one')
  await post('aside', { to: 'bot' })
  await post('@ada two')
  await post('@cy three')
  clock.advance(MINUTE)
  expect(await take(cy)).toMatchObject(NONE)
  clock.advance(MINUTE)
  await finish(await take(cy), { reply: 'done' }, cy)

  await finish(await take(ada), { reply: 'done' }, ada)
  const first = await take()
  expect(contents(first.messages)).toEqual(['@bot one'])
  await finish(first, { reply: 'done' })
  expect(contents((await take()).messages)).toEqual(['aside'])
})

test('a running turn is never passed over, and says when it began', async () => {
  const { ada, clock, post, take, list } = await dispatchTeam()
  await post('@bot @ada go')
  clock.advance(MINUTE)
  await take()
  clock.advance(5 * MINUTE)
  expect(await take(ada)).toMatchObject(NONE)
  expect((await list())[0]).toMatchObject({ started_at: '2026-01-01T00:01:00.000Z' })
})

test('a Drop Trigger loop goes on past a turn that nobody takes', async () => {
  const { owner, clock, creative, addCreative, take, finish, list } = await dispatchTeam()
  await owner.call('trigger_set', { creative_id: creative, agent: 'bot' })
  await addCreative({ parent_id: creative })
  await finish(await take(), { reply: '@ada have a look' })
  expect(await take()).toMatchObject(NONE)

  clock.advance(MINUTE)
  expect(contents((await take()).messages)).toEqual([expect.stringContaining('Round 2')])
  expect(await list({ agent: 'ada' })).toMatchObject([{ status: 'queued' }])
})

test('an admin sees that a private turn holds the topic, and clears it, and learns no more', async () => {
  const { owner, editor, topic, post, list, notices } = await dispatchTeam()
  await post('secret', { to: 'bot' }, editor)
  await post('@ada go')
  const [{ id }] = await list({}, editor)

  const listed = await owner.call('task_list', { topic_id: topic })
  expect(listed.tasks).toMatchObject([{ agent: 'ada', status: 'queued' }])
  expect(listed.private_turns).toEqual([{ id, topic_id: topic, status: 'ready' }])
  expect(await owner.call('task_list', { agent: 'bot' })).toEqual({ tasks: [] })

  expect(await owner.call('task_cancel', { task_id: id })).toMatchObject({ cancelled: [id] })
  expect(await list()).toMatchObject([{ agent: 'ada', status: 'ready' }])
  expect(await notices()).toEqual([])
  expect(await notices({}, editor)).toEqual([expect.stringContaining('owner cancelled it')])
})

test('without admin access, a private turn of others does not show', async () => {
  const { owner, editor, post, list } = await dispatchTeam()
  await post('secret', { to: 'bot' })
  const [{ id }] = await list()
  expect(await editor.call('task_list')).toEqual({ tasks: [] })
  await expectRefused(owner, () => editor.call('task_cancel', { task_id: id }), 'not_found')
})

test('archiving a topic, or a Creative above it, names the reply that would be lost', async () => {
  const team = await dispatchTeam()
  const { owner, editor, creative, topic, addCreative, post, take, finish } = team
  const [child, elsewhere] = [await addCreative({ parent_id: creative }), await addCreative()]
  await post('@bot go')
  const turn = await take()
  await post('secret', { topic_id: child, to: 'ada' }, editor)
  const hidden = await take(team.ada)
  const archive = (id, archived = true) => owner.call('creative_update_service', { id, archived })
  const lost = expect.stringMatching(`^Turn ${turn.task_id} of bot .* discarded`)

  expect(await archive(elsewhere)).not.toHaveProperty('warnings')
  expect((await archive(creative)).warnings).toEqual([
    lost,
    expect.stringMatching(`^Private turn ${hidden.task_id} is running`),
  ])
  expect(await archive(creative, false)).not.toHaveProperty('warnings')

  const update = (archived) => owner.call('topic_update', { topic_id: topic, archived })
  expect((await update(true)).warnings).toEqual([lost])
  await update(false)
  expect(await finish(turn, { reply: 'kept' })).toMatchObject({ status: 'done' })
  expect(await update(true)).not.toHaveProperty('warnings')
})

test('a delete names the reply that would be lost, under it only with its subtree', async () => {
  const { owner, creative, addCreative, post, take } = await dispatchTeam()
  await post('@bot go', { topic_id: await addCreative({ parent_id: creative }) })
  await take()
  const remove = async (subtree) => {
    const operations = [{ action: 'delete', id: creative, subtree }]
    return (await owner.call('creative_batch_service', { operations })).results[0]
  }

  expect((await remove(true)).warnings).toEqual([expect.stringContaining('discarded')])
  await owner.call('creative_undelete', { id: creative })
  expect((await remove(false)).warnings).not.toContainEqual(expect.stringContaining('discarded'))
})
