import { expect, test } from 'vitest'
import { messages } from '../../src/domain/topics/messages.js'
import { dispatchTeam } from '../support/dispatch-team.js'
import { jsonFile, script, scriptWorkspace, whenRun } from '../support/scripts.js'
import { dump } from '../support/workspace.js'

const DEPTH = /depth limit of 20 hops[^]*a person posts/
const TOTAL = /total limit of 1,000 turns and runs[^]*a person posts/

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at))

/** Every notice of a chain's end, in whichever topic. */
async function endings({ store }) {
  const rows = await store.read((tx) => messages.find(tx, { index: 'id' }))
  return rows
    .filter(({ author_id, head }) => author_id === 0 && head.includes('chain reached'))
    .map(({ topic_id, head }) => ({ topic_id, content: head }))
}
const ending = (limit, topic_id = expect.any(Number)) => ({
  topic_id,
  content: expect.stringMatching(limit),
})

const add = async (by, args = {}) =>
  (await by.call('creative_create_service', { description: 'Task', ...args })).id

async function addLeaves(owner, count) {
  const parent_id = await add(owner)
  const operations = times(count, () => ({ action: 'create', description: 'Leaf', parent_id }))
  const { results } = await owner.call('creative_batch_service', { operations })
  return results.map(({ id }) => id)
}

const applyTrigger = (owner, trigger, body = '') =>
  owner.call('apply', {
    files: [script('job', body), jsonFile('triggers/job', { script: 'job', ...trigger })],
  })

const plan = (count) => times(count, (at) => `- [ ] Task ${at}`).join('\n')

const statuses = async (owner, table, column) => {
  const counts = {}
  for (const row of (await dump(owner.store))[table])
    counts[row[column]] = (counts[row[column]] ?? 0) + 1
  return counts
}

/** Has bot and ada answer each other until bot holds the last turn that the depth limit allows. */
async function lastTurn({ bot, ada, post, take, finish }) {
  await post('@ada start')
  for (let hop = 0; hop < 19; hop++) {
    const [agent, reply] = hop % 2 === 0 ? [ada, '@bot'] : [bot, '@ada']
    await finish(await take(agent), { reply }, agent)
  }
  return take(bot)
}

test('a completed trigger whose agent completes the next task ends at the depth limit', async () => {
  const { owner, bot } = await scriptWorkspace()
  const ids = await addLeaves(owner, 13)
  const mention = "await ctx.call('topic_message_create', { topic_id: input.id, content: '@bot' })"
  await applyTrigger(owner, { on: 'completed' }, mention)

  await owner.call('creative_complete', { ids: [ids[0]] })
  for (let turn = 1; turn <= 10; turn++) {
    await whenRun(owner, turn, 'succeeded')
    const { task_id } = await bot.call('task_next')
    await bot.call('creative_complete', { ids: [ids[turn]] })
    await bot.call('task_finish', { task_id, reply: 'Done' })
  }
  expect(await endings(owner)).toEqual([ending(DEPTH, ids[10])])
  expect(await statuses(owner, 'runs', 'status')).toEqual({ succeeded: 10, failed: 1 })

  await owner.call('creative_complete', { ids: [ids[11]] })
  await whenRun(owner, 12, 'succeeded')
  expect((await bot.call('task_next')).topic_id).toBe(ids[11])
})

test('a message trigger that multiplies itself ends at the total limit', async () => {
  const { owner } = await scriptWorkspace()
  const topic_id = await add(owner)
  // Each run starts 1,200 more, so that the test need not wait for ten generations.
  const body = `for (let at = 0; at < 30; at++)
    await ctx.call('topic_message_create', { topic_id: input.topic_id, content: 'again' })`
  const on = (contains, name) =>
    jsonFile(`triggers/${name}`, { script: 'job', on: 'message', contains })
  await owner.call('apply', {
    files: [script('job', body), on('start', 'start'), ...times(40, (at) => on('again', `t${at}`))],
  })
  await owner.call('topic_message_create', { topic_id, content: 'start' })
  await whenRun(owner, 1, 'succeeded')

  const { runs } = await dump(owner.store)
  expect(runs).toHaveLength(1001)
  expect(runs.filter(({ status }) => status === 'failed')).toMatchObject([{ id: 1001 }])
  expect(await endings(owner)).toEqual([ending(TOTAL, topic_id)])
})

test('turns and runs count toward one total', async () => {
  const { owner, bot, ada, addTopic, post, send, take } = await dispatchTeam()
  const ids = await addLeaves(owner, 999)
  await applyTrigger(owner, { on: 'completed' })
  await post('@bot go')
  const inTurn = { taskId: (await take()).task_id }
  await bot.call('creative_complete', { ids: ids.slice(1) }, inTurn)

  const [first, second] = [await addTopic(), await addTopic()]
  expect((await send('@ada', { topic_id: first }, bot, inTurn)).dispatched).toHaveLength(1)
  for (const topic_id of [second, first]) {
    expect(await send('@ada', { topic_id }, bot, inTurn)).toMatchObject({
      dispatched: [],
      warnings: [expect.stringContaining('total limit')],
    })
  }
  expect(await endings(owner)).toEqual([ending(TOTAL, second)])
  expect((await take(ada)).topic_id).toBe(first)
  expect((await owner.call('doctor')).problems).toEqual([])
})

test("a Drop Trigger's next round is not started once its chain has reached the total", async () => {
  const { owner, bot, ada, creative, post, take, finish } = await dispatchTeam()
  await owner.call('actor_update', { actor: 'bot', trusted: true })
  await owner.call('trigger_set', { creative_id: creative, agent: 'ada' })
  await post('@bot go')
  await take()
  await bot.call('creative_import_service', { markdown: plan(999), parent_id: creative })
  expect(await endings(owner)).toEqual([])

  const turn = await take(ada)
  await finish(turn, { reply: 'Not yet' }, ada)
  expect(await endings(owner)).toEqual([
    ending(TOTAL, turn.topic_id),
    ending(/loop ended after 1 round/, turn.topic_id),
  ])
})

test('the notice starts no run, though a trigger listens for its words', async () => {
  const team = await dispatchTeam()
  const { owner, finish } = team
  await applyTrigger(owner, { on: 'message', contains: 'chain' })
  await finish(await lastTurn(team), { reply: '@ada' })
  expect(await endings(owner)).toEqual([ending(DEPTH, team.topic)])
  expect((await dump(owner.store)).runs).toEqual([])
})

test('a script that runs itself ends at the depth limit, with a notice in the inbox', async () => {
  const { owner, run } = await scriptWorkspace()
  await run("await ctx.call('run', { script: 'job' })")
  expect((await whenRun(owner, 21, 'failed')).error).toContain('depth limit')
  const system = (await dump(owner.store)).topics.find(({ role }) => role === 'system')
  expect(await endings(owner)).toEqual([ending(DEPTH, system.id)])
})

test('a chain gets one notice, however many starts of whatever kind it is refused', async () => {
  const team = await dispatchTeam()
  const { owner, bot, creative, addTopic, send, finish } = team
  const ids = await addLeaves(owner, 3)
  await applyTrigger(owner, { on: 'completed' })
  await owner.call('trigger_set', { creative_id: creative, agent: 'ada' })
  const turn = await lastTurn(team)

  await add(bot, { parent_id: creative })
  await add(bot, { parent_id: creative })
  await bot.call('creative_complete', { ids })
  await send('@ada', { topic_id: await addTopic() }, bot)
  expect((await bot.call('run', { script: 'job' })).status).toBe('failed')
  await finish(turn, { reply: '@ada' })

  expect(await endings(owner)).toEqual([ending(DEPTH)])
  expect(await statuses(owner, 'tasks', 'state')).toEqual({ done: 20, cancelled: 1 })
  expect(await statuses(owner, 'runs', 'status')).toEqual({ failed: 1 })
  expect((await dump(owner.store)).trigger_loops).toEqual([])
  expect((await owner.call('doctor')).problems).toEqual([])
})

test('a call that was parked in a chain is still in it once approved', async () => {
  const team = await dispatchTeam()
  const { owner, bot, finish } = team
  const [id] = await addLeaves(owner, 2)
  await applyTrigger(owner, { on: 'completed' })
  const turn = await lastTurn(team)

  const operations = [{ action: 'update', id, progress: 1 }]
  const parked = await bot.call('creative_batch_service', { operations }).catch((error) => error)
  await finish(turn, { reply: 'Asked' })
  await owner.call('approval_approve', { id: parked.details.approval_id })
  expect(await endings(owner)).toEqual([ending(DEPTH, id)])
})

test('a turn that lapsed goes on in its chain', async () => {
  const team = await dispatchTeam()
  const { owner, bot, clock, take } = team
  const [id] = await addLeaves(owner, 2)
  await applyTrigger(owner, { on: 'completed' })
  await lastTurn(team)

  clock.advance(601_000)
  expect((await take()).attempt).toBe(2)
  await bot.call('creative_complete', { ids: [id] })
  expect(await endings(owner)).toEqual([ending(DEPTH, id)])
})

test('the end of a chain that is private to agents is told to the owner', async () => {
  const team = await dispatchTeam()
  const { owner, bot, addTopic, send } = team
  await lastTurn(team)
  await send('Between us', { topic_id: await addTopic(), to: 'ada' }, bot)
  const system = (await dump(owner.store)).topics.find(({ role }) => role === 'system')
  expect(await endings(owner)).toEqual([ending(DEPTH, system.id)])
})

test("a person's message starts afresh when it merges into a turn deep in a chain", async () => {
  const { bot, ada, post, take, finish } = await dispatchTeam()
  await post('@ada start')
  for (let hop = 0; hop < 19; hop++) {
    const [agent, reply] = hop % 2 === 0 ? [ada, '@bot'] : [bot, '@ada']
    await finish(await take(agent), { reply }, agent)
  }
  await post('@bot carry on')
  expect((await finish(await take(), { reply: '@ada' })).dispatched).toHaveLength(1)
})

test.each(['a person', 'an agent outside any turn'])(
  'every one of 1,000 completions by %s starts its run',
  async (who) => {
    const { owner, bot } = await dispatchTeam()
    const ids = await addLeaves(owner, 1000)
    await applyTrigger(owner, { on: 'completed' })
    await (who === 'a person' ? owner : bot).call('creative_complete', { ids })

    const { runs } = await dump(owner.store)
    expect(runs.filter(({ status }) => status !== 'failed')).toHaveLength(1001)
    expect(await endings(owner)).toEqual([])
  },
)

test("every task of a person's import under a Drop Trigger gets its turn", async () => {
  const { owner, creative } = await dispatchTeam()
  await owner.call('trigger_set', { creative_id: creative, agent: 'bot' })
  await owner.call('creative_import_service', { markdown: plan(1001), parent_id: creative })
  expect(await statuses(owner, 'tasks', 'state')).toEqual({ ready: 1001 })
})

test('a webhook that has 200 runs going records the next as failed', async () => {
  const { owner } = await dispatchTeam()
  await applyTrigger(owner, { on: 'webhook' }, 'for (;;) await ctx.log()')
  const [token] = /(?<=\/hooks\/)[\w-]+/.exec(JSON.stringify(await owner.call('describe')))
  const fire = async () => (await owner.call('hook_fire', { token, body: '' })).status
  for (let at = 0; at < 200; at++) expect(await fire()).toBe('running')
  expect(await fire()).toBe('failed')
})
