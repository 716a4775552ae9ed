import { describe, expect, onTestFinished, test } from 'vitest'
import { openWorkspace } from '../../src/composition/index.js'
import { POSTGRES, tempPostgresUrl } from '../support/postgres.js'
import { type PostgresProxy, postgresProxy } from '../support/postgres-proxy.js'
import { numbers } from '../support/topic-team.js'
import { fakeClock } from '../support/workspace.js'

/** Agents who share one plan. Each has claimed a task, and has posted in a topic of its own. */
async function team(size: number, store = tempPostgresUrl()) {
  const clock = fakeClock()
  const open = async () => {
    const workspace = await openWorkspace({ store, clock })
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
  return { open, owner, clock, rootId, agents }
}

/** Runs the job for each agent so that all have done it before any commits. Gives how often each ran. */
function overlapping(agents, job) {
  let waiting = agents.length
  let release
  const allDone = new Promise((resolve) => (release = resolve))
  return Promise.all(
    agents.map(async (one) => {
      let runs = 0
      await one.agent.transaction(async (tx) => {
        runs += 1
        await job(tx, one)
        if (--waiting === 0) release()
        await allDone
      })
      return runs
    }),
  )
}

/** The round trips of a job's last attempt, after a rival has done the same during two before. */
async function tripsAlone(proxy: PostgresProxy, agent, rival, job) {
  let runs = 0
  await agent.transaction(async (tx) => {
    await job(tx)
    if (++runs <= 2) await rival()
  })
  const trips = proxy.take()
  return trips.slice(trips.findIndex(([begin]) => begin?.includes('SHARE ROW EXCLUSIVE')))
}

async function behindProxy() {
  const proxy = await postgresProxy(tempPostgresUrl())
  onTestFinished(() => proxy.close())
  return { proxy, ...(await team(3, proxy.url)) }
}

const claim = (caller) => caller.call('creative_ready', { claim: true })
const complete = (caller, id) => caller.call('creative_update_service', { id, progress: 1 })

describe.skipIf(!POSTGRES)('writers at the same time', () => {
  test('posts by agents in topics of their own are not run again', async () => {
    const { owner, clock, agents } = await team(4)
    clock.advance(1000)
    const runs = await overlapping(agents, (tx, { topic_id }) =>
      tx.call('topic_message_create', { topic_id, content: 'Done' }),
    )

    expect(runs).toEqual([1, 1, 1, 1])
    expect(await owner.call('doctor', {})).toMatchObject({ problem_count: 0 })
  })

  test('claims that meet each take another task, in at most three attempts', async () => {
    const { owner, agents } = await team(4)
    const taken = new Map()
    const runs = await overlapping(agents, async (tx, one) => {
      taken.set(one, (await claim(tx)).claimed.id)
    })

    const last = agents.at(-1).taskId
    expect(new Set(taken.values())).toEqual(new Set(numbers(4).map((at) => last + at)))
    expect(Math.max(...runs)).toBeLessThanOrEqual(3)
    expect(await owner.call('doctor', {})).toMatchObject({ problem_count: 0 })
  })

  // The first trip ends when the turn begins, so the others wait for one trip less.
  test('a claim that runs alone takes three round trips', async () => {
    const { proxy, owner, clock, agents } = await behindProxy()
    clock.advance(1)
    const rival = () => claim(agents[1].agent).then(() => clock.advance(1))
    expect(await tripsAlone(proxy, agents[0].agent, rival, claim)).toHaveLength(3)
    expect(await owner.call('doctor', {})).toMatchObject({ problem_count: 0 })
  })

  test('completing a task alone takes two', async () => {
    const { proxy, owner, clock, agents } = await behindProxy()
    const [{ agent, taskId }, ...others] = agents
    clock.advance(1)
    const rival = () => complete(owner, others.pop().taskId).then(() => clock.advance(1))
    expect(await tripsAlone(proxy, agent, rival, (tx) => complete(tx, taskId))).toHaveLength(2)
    expect(await owner.call('doctor', {})).toMatchObject({ problem_count: 0 })
  })

  test('a batch that is still at work holds up no write under another root, even one that runs alone', async () => {
    const { proxy, open, owner, rootId } = await behindProxy()
    const [writer, rival] = [await open(), await open()]
    const add = (caller, parent_id) =>
      caller.call('creative_create_service', { description: 'Task', parent_id })
    const other = await add(owner, undefined)
    const operations = numbers(300).map((at) => ({
      action: 'create',
      parent_id: rootId,
      description: `Step ${at}`,
    }))

    let trips
    await owner.transaction(async (tx) => {
      await tx.call('creative_batch_service', { operations })
      const addOther = (caller) => add(caller, other.id)
      trips ??= await tripsAlone(proxy, writer, () => addOther(rival), addOther)
    })
    expect(trips[0][0]).toContain('SHARE ROW EXCLUSIVE')
    expect(await owner.call('doctor', {})).toMatchObject({ problem_count: 0 })
  })
})
