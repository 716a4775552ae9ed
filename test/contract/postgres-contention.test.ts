import { describe, expect, onTestFinished, test } from 'vitest'
import * as z from 'zod'
import { defineCommand, openWorkspace } from '../../src/composition/index.js'
import { POSTGRES, tempPostgresUrl } from '../support/postgres.js'
import { type PostgresProxy, postgresProxy } from '../support/postgres-proxy.js'
import { numbers } from '../support/topic-team.js'
import { fakeClock } from '../support/workspace.js'

const jobs = []
const pausedCommand = defineCommand({
  name: 'paused',
  description: 'Make a call, and hold its transaction open.',
  input: { job: z.int() },
  kind: 'write',
  async run({ job }, scope) {
    const { name, args, pause } = jobs[job]
    await pause(await scope.call(name, args))
  },
})

/** Agents who share one plan. Each has claimed a task, and has posted in a topic of its own. */
async function team(size: number, store = tempPostgresUrl()) {
  const clock = fakeClock()
  const open = async () => {
    const workspace = await openWorkspace({ store, clock, commands: [pausedCommand] })
    onTestFinished(() => workspace.close())
    return workspace
  }
  const owner = await open()
  const markdown = `# Plan\n${numbers(5 * size)
    .map((at) => `- [ ] Task ${at}`)
    .join('\n')}`
  const { tree } = await owner.call('creative_import_service', { markdown, parent_id: 0 })
  const rootId = tree[0].id

  const agents = []
  for (const name of numbers(size).map((at) => `agent-${at}`)) {
    await owner.call('actor_add', { name, kind: 'agent' })
    await owner.call('creative_share', { id: rootId, actor: name, level: 'write' })
    const { id: topic_id } = await owner.call('topic_create', { creative_id: rootId, name })
    const agent = (await open()).as(name)
    const { claimed } = await agent.call('creative_ready', { claim: true })
    await agent.call('topic_message_create', { topic_id, content: 'Started' })
    agents.push({ agent, topic_id, taskId: claimed.id })
  }
  return { owner, clock, rootId, agents }
}

/** Makes the call, and waits for `pause` before each attempt's commit. */
function paused(caller, [name, args], pause: (answer) => unknown) {
  return caller.call('paused', { job: jobs.push({ name, args, pause }) - 1 })
}

/** Each agent makes a call, and none commits before all have. Gives the answers of each one's attempts. */
function overlapping(agents, callOf) {
  let waiting = agents.length
  let release
  const allDone = new Promise((resolve) => (release = resolve))
  return Promise.all(
    agents.map(async (one) => {
      const answers = []
      await paused(one.agent, callOf(one), (answer) => {
        answers.push(answer)
        if (--waiting === 0) release()
        return allDone
      })
      return answers
    }),
  )
}

/** The round trips of a call's last attempt, after it has lost to a rival twice. */
async function tripsAlone(proxy: PostgresProxy, caller, call, rival: () => Promise<unknown>) {
  let runs = 0
  await paused(caller, call, () => ++runs <= 2 && rival())
  const trips = proxy.take()
  return trips.slice(trips.findIndex(([begin]) => begin?.includes('SHARE ROW EXCLUSIVE')))
}

async function behindProxy() {
  const proxy = await postgresProxy(tempPostgresUrl())
  onTestFinished(() => proxy.close())
  return { proxy, ...(await team(3, proxy.url)) }
}

const CLAIM = ['creative_ready', { claim: true }] as const
const completing = (id) => ['creative_update_service', { id, progress: 1 }] as const
const adding = (parent_id?) =>
  ['creative_create_service', { description: 'Task', parent_id }] as const
const problemsOf = async (owner) => (await owner.call('doctor', {})).problems

describe.skipIf(!POSTGRES)('writers at the same time', () => {
  test('posts by agents in topics of their own are not run again', async () => {
    const { owner, clock, agents } = await team(4)
    clock.advance(1000)
    const attempts = await overlapping(agents, ({ topic_id }) => [
      'topic_message_create',
      { topic_id, content: 'Done' },
    ])

    expect(attempts.map(({ length }) => length)).toEqual([1, 1, 1, 1])
    expect(await problemsOf(owner)).toEqual([])
  })

  test('claims that meet take the next tasks, each in at most three attempts', async () => {
    const { owner, agents } = await team(4)
    const attempts = await overlapping(agents, () => CLAIM)

    const taken = attempts.map((answers) => answers.at(-1).claimed.id - agents.at(-1).taskId)
    expect(new Set(taken)).toEqual(new Set([1, 2, 3, 4]))
    expect(Math.max(...attempts.map(({ length }) => length))).toBeLessThanOrEqual(3)
    expect(await problemsOf(owner)).toEqual([])
  })

  // The turn begins as the first trip ends, so the others wait for one trip less.
  test('a claim that runs alone takes two round trips', async () => {
    const { proxy, clock, agents } = await behindProxy()
    const rival = () => agents[1].agent.call(...CLAIM).then(() => clock.advance(1))
    clock.advance(1)
    expect(await tripsAlone(proxy, agents[0].agent, CLAIM, rival)).toHaveLength(2)
  })

  test('and three for a task that has more than a title', async () => {
    const { proxy, owner, clock, agents } = await behindProxy()
    const { creatives } = await owner.call('creative_ready', { limit: 5 })
    for (const { id } of creatives)
      await owner.call('creative_update_service', { id, description: 'Task\nWith care' })
    const rival = () => agents[1].agent.call(...CLAIM).then(() => clock.advance(1))
    clock.advance(1)
    expect(await tripsAlone(proxy, agents[0].agent, CLAIM, rival)).toHaveLength(3)
  })

  test('completing a task alone takes two', async () => {
    const { proxy, owner, clock, agents } = await behindProxy()
    const [{ agent, taskId }, ...others] = agents
    const rival = () => owner.call(...completing(others.pop().taskId)).then(() => clock.advance(1))
    clock.advance(1)
    expect(await tripsAlone(proxy, agent, completing(taskId), rival)).toHaveLength(2)
    expect(await problemsOf(owner)).toEqual([])
  })

  test('creates that change the progress of different roots are not run again', async () => {
    const { owner } = await team(1)
    const rootIds = []
    for (const at of numbers(3)) {
      // Enough rows to keep the roots on different pages of the indexes.
      const markdown = `# Plan ${at}\n- [x] Done\n${'- [ ] Task\n'.repeat(400)}`
      const { tree } = await owner.call('creative_import_service', { markdown, parent_id: 0 })
      rootIds.push(tree[0].id)
    }
    const attempts = await overlapping(
      rootIds.slice(0, 2).map((rootId) => ({ agent: owner, rootId })),
      ({ rootId }) => adding(rootId),
    )

    expect(attempts.map(({ length }) => length)).toEqual([1, 1])
    expect(await problemsOf(owner)).toEqual([])
  })

  test('a batch at work holds up no write under another root, even one that runs alone', async () => {
    const { proxy, owner, rootId } = await behindProxy()
    const add = adding((await owner.call(...adding())).id)
    const operations = numbers(300).map((at) => ({
      action: 'create',
      parent_id: rootId,
      description: `Step ${at}`,
    }))

    let trips
    await paused(owner, ['creative_batch_service', { operations }], async () => {
      trips ??= await tripsAlone(proxy, owner, add, () => owner.call(...add))
    })
    expect(trips[0][0]).toContain('SHARE ROW EXCLUSIVE')
    expect(await problemsOf(owner)).toEqual([])
  })
})
