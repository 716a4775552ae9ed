import fc from 'fast-check'
import { expect, test } from 'vitest'
import { PleachError } from '../../src/composition/index.js'
import { dispatchTeam } from '../support/dispatch-team.js'
import { dump } from '../support/workspace.js'

const AGENTS = ['bot', 'ada']
const LEASE_MS = 600_000
const KINDS =
  'post post post post whisper take take take take reply reply fail cancel wait wait move split share'.split(
    ' ',
  )
const step = fc.tuple(fc.constantFrom(...KINDS), fc.nat(59), fc.nat(59))
const at = (list, pick) => list[pick % list.length]

/** What the calls' own answers promise: who owes which answer, and who holds which topic. */
async function modelledTeam(seen: Set<string>) {
  const team = await dispatchTeam()
  const { owner, clock } = team
  const places = [team.creative, await team.addCreative()]
  const topics = [team.topic, await team.addTopic({ name: 'Other' })]
  const homes = new Map(topics.map((id) => [id, team.creative]))
  const barred = new Set()
  const owed = []
  const answered = new Set()
  const turns = []

  const holds = (turn) => !turn.isOver && turn.until > clock.now()
  const mayAnswer = (agent, topic) => !barred.has(`${agent} ${homes.get(topic)}`)
  const refusedAsConflict = (error) => {
    if (!(error instanceof PleachError && error.code === 'conflict')) throw error
  }
  const owe = (id, topic, asked, dispatched) => {
    const able = asked.filter((agent) => mayAnswer(agent, topic))
    expect(dispatched.map(({ agent }) => agent)).toEqual(able)
    owed.push(...able.map((agent) => ({ id, agent })))
  }
  const finish = async (turn, outcome) => {
    const ended = await team.finish(turn, outcome, owner.as(turn.agent)).catch(refusedAsConflict)
    expect(ended !== undefined).toBe(holds(turn))
    turn.isOver = true
    seen.add(ended?.status ?? 'late')
    if (ended?.status !== 'done') return undefined
    for (const { id } of turn.messages) {
      expect(answered).not.toContain(`${turn.agent} ${id}`)
      answered.add(`${turn.agent} ${id}`)
    }
    return ended
  }
  const take = async (agent) => {
    const turn = await team.take(owner.as(agent))
    if (turn.task_id === null) return undefined
    expect(turns.filter((other) => holds(other) && other.topic_id === turn.topic_id)).toEqual([])
    expect(mayAnswer(agent, turn.topic_id)).toBe(true)
    for (const message of [...turn.messages, ...turn.recent])
      if (message.private) expect(message.content).toBe(`for ${agent}`)
    if (turn.attempt > 1) seen.add('retried')
    turns.push({ ...turn, agent, until: clock.now() + LEASE_MS })
    return turns.at(-1)
  }
  const someTurn = (pick) =>
    at(
      turns.filter((turn) => !turn.isOver),
      pick,
    )

  const actions = {
    async post(a, b) {
      const asked = at([['bot'], ['ada'], AGENTS], b)
      const sent = await team.send(asked.map((name) => `@${name}`).join(' '), {
        topic_id: at(topics, a),
      })
      owe(sent.id, sent.topic_id, asked, sent.dispatched)
    },
    async whisper(a, b) {
      const to = at(AGENTS, b)
      const sent = await team
        .send(`for ${to}`, { topic_id: at(topics, a), to })
        .catch(refusedAsConflict)
      if (sent) owe(sent.id, sent.topic_id, [to], sent.dispatched)
    },
    take: (a) => take(at(AGENTS, a)),
    async reply(a) {
      const turn = someTurn(a)
      if (!turn) return
      const other = AGENTS.find((name) => name !== turn.agent)
      const isPrivate = turn.messages[0].private
      const ended = await finish(turn, { reply: isPrivate ? `for ${turn.agent}` : `@${other}` })
      if (ended) owe(ended.reply_id, turn.topic_id, isPrivate ? [] : [other], ended.dispatched)
    },
    fail: (a) => someTurn(a) && finish(someTurn(a), { error: 'Broke.' }),
    async cancel(a) {
      const listed = at(await team.list(), a)
      if (!listed) return
      await owner.call('task_cancel', { task_id: listed.id })
      for (const turn of turns) if (turn.task_id === listed.id) turn.until = 0
      seen.add('cancelled')
    },
    wait: (a) => clock.advance(at([LEASE_MS / 2, LEASE_MS], a)),
    async move(a) {
      const topic_id = at(topics, a)
      const creative_id = places.find((id) => id !== homes.get(topic_id))
      const isBusy = (await team.list({ topic_id })).length > 0
      const moved = await owner
        .call('topic_move', { topic_id, creative_id })
        .catch(refusedAsConflict)
      expect(moved === undefined).toBe(isBusy)
      if (moved) homes.set(topic_id, creative_id)
      seen.add(moved ? 'moved' : 'held')
    },
    async split(a, b) {
      const topic = at(topics, a)
      const message = at((await team.page({ topic_ids: topic })).messages, b)
      if (!message) return
      const creative_id = homes.get(topic)
      const made = await team.addTopic({
        creative_id,
        name: `Part ${topics.length}`,
        comment_ids: String(message.id),
      })
      topics.push(made)
      homes.set(made, creative_id)
    },
    async share(a, b) {
      const [agent, id] = [at(AGENTS, a), at(places, b)]
      const level = at(['no_access', 'read', 'feedback'], a)
      await team.share(agent, level, id)
      barred[level === 'feedback' ? 'delete' : 'add'](`${agent} ${id}`)
    },
  }

  async function drain() {
    clock.advance(LEASE_MS)
    for (let round = 0; round < 200 && (await team.list()).length > 0; round++)
      for (const agent of AGENTS) {
        const turn = await take(agent)
        if (turn) await finish(turn, { reply: `for ${agent}` })
      }
  }

  /** The messages that got neither an answer nor a notice that names them. */
  async function dropped() {
    const told = (await dump(owner.store)).messages.flatMap(({ author_id, head }) => {
      const [, agent, ids] =
        (author_id === 0 && /^Turn \d+ of (\w+) .*?messages? (\d+(?:, \d+)*)/.exec(head)) || []
      return ids?.split(', ').map((id) => `${agent} ${id}`) ?? []
    })
    return owed
      .map(({ agent, id }) => `${agent} ${id}`)
      .filter((key) => !answered.has(key) && !told.includes(key))
  }
  return { ...team, actions, drain, dropped }
}

test('whatever happens, a topic has one holder and each message gets an answer or a notice', async () => {
  const seen = new Set<string>()
  const property = fc.asyncProperty(
    fc.array(step, { minLength: 70, maxLength: 70 }),
    async (steps) => {
      const { owner, list, actions, drain, dropped } = await modelledTeam(seen)
      for (const [kind, a, b] of steps) {
        await actions[kind](a, b)
        const open = await list()
        const holders = open
          .filter(({ status }) => status !== 'queued')
          .map((listed) => listed.topic_id)
        expect(holders).toHaveLength(new Set(holders).size)
        expect(new Set(holders)).toEqual(new Set(open.map((listed) => listed.topic_id)))
      }
      expect(await owner.call('doctor', {})).toMatchObject({ problems: [] })
      await drain()
      expect(await list()).toEqual([])
      expect(await dropped()).toEqual([])
    },
  )
  await fc.assert(property, { seed: 6, numRuns: 15, endOnFailure: true })
  expect([...seen].toSorted()).toEqual([
    'cancelled',
    'done',
    'failed',
    'held',
    'late',
    'moved',
    'retried',
  ])
})
