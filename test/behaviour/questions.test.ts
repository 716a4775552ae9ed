import { describe, expect, it } from 'vitest'
import { attemptTeam } from '../support/attempt-team.js'
import { scriptWorkspace, whenRun } from '../support/scripts.js'
import { dump, fakeClock, refusalOf, testWorkspace } from '../support/workspace.js'

const HOUR = 3_600_000
const CHOICES = ['SQLite', 'Postgres, hosted']

async function team() {
  const clock = fakeClock()
  const owner = await testWorkspace({ clock })
  for (const name of ['bot', 'other']) await owner.call('actor_add', { name, kind: 'agent' })
  await owner.call('actor_add', { name: 'ana', kind: 'person', access: 'feedback' })
  await owner.call('actor_add', { name: 'reader', kind: 'person', access: 'read' })
  await owner.call('actor_add', { name: 'guest', kind: 'person', access: 'no_access' })
  const add = async (description = 'Store the orders') =>
    (await owner.call('creative_create_service', { description })).id
  const id = await add()
  const bot = owner.as('bot')
  await bot.call('creative_update_service', { id, assignee: 'me' })

  return {
    owner,
    bot,
    clock,
    id,
    add,
    ask: (text = 'Which database?') => bot.call('question_ask', { text, choices: CHOICES }),
    answer: (more = {}) =>
      owner.as('ana').call('question_answer', { id, answer: 'MySQL', ...more }),
    update: (change) => owner.call('creative_update_service', { id, ...change }),
    row: () => owner.call('creative_detail', { id }),
    waiting: async (name = 'owner', kind = 'question') =>
      (await owner.as(name).call('attention_list', { kind })).items,
    turnOf: async (name) => (await owner.as(name).call('task_next')).task_id,
    async expectSound() {
      expect(JSON.stringify(await owner.call('doctor'))).not.toContain('"problem"')
    },
    async expectRefused(call, code, words) {
      const before = await dump(owner.store)
      expect(await refusalOf(call())).toMatchObject({ code, error: expect.stringContaining(words) })
      expect(await dump(owner.store)).toEqual(before)
    },
  }
}

describe("an agent's question", () => {
  it('makes its task wait with its claim, however long, until the answer wakes the agent', async () => {
    const t = await team()
    const { question, message_id } = await t.ask()
    t.clock.advance(30 * HOUR)
    await t.owner.tick()
    expect(await t.row()).toMatchObject({ state: 'held', assignee: 'bot', open_questions: 1 })
    expect(await t.bot.call('brief')).toContain('waits for an answer')
    expect(await t.waiting('ana')).toMatchObject([
      { key: `question:${question}`, detail: 'Which database?', choices: CHOICES },
    ])
    for (const name of ['reader', 'guest', 'bot']) expect(await t.waiting(name)).toEqual([])
    await t.expectSound()

    const answered = await t.answer()
    expect(await t.row()).toMatchObject({ state: 'active', assignee: 'bot' })
    expect(await t.waiting()).toEqual([])
    expect(await t.bot.call('brief')).toContain('Waiting for your answer')
    expect(JSON.stringify(await t.bot.call('task_next'))).toMatch(/MySQL[^]*Which database/)
    expect(await t.owner.call('message_show', { id: message_id })).toMatchObject({ author: 'bot' })
    expect(await t.owner.call('message_show', { id: answered.message_id })).toMatchObject({
      author: 'ana',
      topic_id: t.id,
    })
    await t.expectRefused(t.answer, 'conflict', 'answered already')
    await t.expectSound()
  })

  it('is answered only by a person who may post there', async () => {
    const t = await team()
    await t.ask()
    const by = (name) => () => t.owner.as(name).call('question_answer', { id: t.id, answer: 'x' })
    await t.expectRefused(by('other'), 'forbidden', 'person')
    await t.expectRefused(by('reader'), 'forbidden', 'feedback')
    await t.expectRefused(by('guest'), 'not_found', 'does not exist')
    expect(await t.waiting()).toHaveLength(1)
  })

  it("needs one open task, which is not another's", async () => {
    const t = await team()
    const other = (args) => () => t.owner.as('other').call('question_ask', { text: 'Hm?', ...args })
    await t.expectRefused(other({}), 'invalid', 'no task')
    await t.expectRefused(other({ id: t.id }), 'conflict', 'bot has')

    const second = await t.add()
    await t.bot.call('creative_update_service', { id: second, assignee: 'me' })
    await t.expectRefused(t.ask, 'invalid', 'several tasks')
    await t.bot.call('creative_complete', { ids: [second] })
    await t.expectRefused(other({ id: second }), 'conflict', 'no open task')
    expect((await t.ask()).id).toBe(t.id)
  })

  it('waits for both of two, and counts one that is asked twice once', async () => {
    const t = await team()
    const first = await t.ask()
    expect((await t.ask()).question).toBe(first.question)
    await t.ask('Which region?')
    await t.expectRefused(t.answer, 'conflict', 'Several')

    await t.answer({ question: first.question })
    await t.expectRefused(() => t.answer({ question: first.question }), 'conflict', 'not open')
    expect([(await t.row()).state, await t.turnOf('bot')]).toEqual(['held', null])
    await t.answer({ answer: 'Oslo' })
    expect(JSON.stringify(await t.bot.call('task_next'))).toMatch(/MySQL[^]*Oslo/)
  })

  it.each([
    ['completed', { action: 'update', progress: 1 }, 'conflict'],
    ['archived', { action: 'update', archived: true }, 'conflict'],
    ['deleted', { action: 'delete' }, 'not_found'],
  ])('ends when its task is %s', async (_, operation, code) => {
    const t = await team()
    await t.ask()
    await t.owner.call('creative_batch_service', { operations: [{ id: t.id, ...operation }] })
    expect(await t.waiting()).toEqual([])
    await t.expectRefused(t.answer, code, String(t.id))
    await t.expectSound()
  })

  it('stays when its task changes hands, and the answer is for whoever has it then', async () => {
    const t = await team()
    await t.ask()
    await t.update({ assignee: 'none' })
    expect((await t.owner.as('other').call('creative_ready', { claim: true })).claimed).toBeNull()
    await t.update({ assignee: 'other' })
    await t.answer()
    expect([await t.turnOf('bot'), await t.turnOf('other')]).toEqual([null, 1])
  })

  it('follows an edit of its message, and is withdrawn with it', async () => {
    const t = await team()
    const { message_id: id } = await t.ask()
    await t.bot.call('message_edit', { id, content: 'Which store?' })
    expect((await t.owner.call('question_list')).questions).toMatchObject([
      { text: 'Which store?', choices: [] },
    ])
    await t.bot.call('message_delete', { id })
    expect([await t.waiting(), (await t.row()).state]).toEqual([[], 'active'])
  })

  it('leaves no text behind a purge of its message', async () => {
    const t = await team()
    const { message_id } = await t.ask('Is the key hunter2?')
    await t.owner.call('purge', { message_id })
    expect(JSON.stringify(await dump(t.owner.store))).not.toContain('hunter2')
    expect((await t.row()).state).toBe('active')
  })
})

describe('a question in an attempt', () => {
  async function asking() {
    const t = await attemptTeam()
    const round = await t.ann.take()
    const asked = await t.ann.call('question_ask', { text: 'Which database?' })
    const answer = (args) => t.owner.call('question_answer', { id: t.first, ...args })
    return { ...t, round, asked, answer }
  }

  it('frees the lane, and the last answer brings the same round with them all', async () => {
    const { ann, round, asked, answer } = await asking()
    expect(asked.note).toContain('End your turn')
    await ann.call('question_ask', { text: 'Which region?' })
    expect((await round.work()).attempt.stage).toBe('asking')

    await answer({ question: asked.question, answer: 'SQLite' })
    expect((await ann.next()).attempt).toBeNull()
    await answer({ answer: 'Oslo' })
    expect(await ann.take()).toMatchObject({
      id: round.id,
      stage: 'working',
      round: 1,
      answers: expect.stringMatching(/database[^]*SQLite[^]*region[^]*Oslo/),
    })
    expect((await ann.call('task_next')).task_id).toBeNull()
  })

  it('loses no answer that comes before the round has ended', async () => {
    const { ann, round, answer } = await asking()
    await answer({ answer: 'SQLite' })
    await round.work()
    expect(await ann.take()).toMatchObject({
      stage: 'working',
      answers: expect.stringContaining('SQLite'),
    })
  })

  it('outlasts its attempt, and holds up the next until it is answered', async () => {
    const { bob, first, update, answer } = await asking()
    await update(first, { assignee: 'bob' })
    expect((await bob.next()).attempt).toBeNull()
    await answer({ answer: 'SQLite' })
    expect((await bob.take()).stage).toBe('working')
  })
})

it("lists and answers a script's question in the same way", async () => {
  const t = await scriptWorkspace()
  await t.run("return [await ctx.ask('Ship?', { choices: ['Yes', 'No'] }), await ctx.ask('When?')]")
  const [item] = (await t.owner.call('attention_list')).items
  expect(item).toMatchObject({ kind: 'question', choices: ['Yes', 'No'], about: { run: 1 } })

  const answer = () => t.owner.call('question_answer', { ...item.next[0].arguments, answer: 'Yes' })
  await answer()
  await expect
    .poll(async () => (await t.owner.call('run_questions')).questions, { timeout: 20_000 })
    .toMatchObject([{ run: 1, question: 'When?', question_number: 2 }])
  expect((await refusalOf(answer())).code).toBe('conflict')
  await t.owner.call('continue', { run: 1, question: 2, answer: 'Now' })
  expect(await whenRun(t.owner, 1, 'succeeded')).toMatchObject({ result: ['Yes', 'Now'] })
  expect((await t.owner.call('attention_list')).count).toBe(0)
})

describe('a mention of a person', () => {
  async function mentioning() {
    const t = await team()
    return {
      ...t,
      ana: t.owner.as('ana'),
      post: async (content, more = {}) =>
        (await t.bot.call('message_post', { topic_id: t.id, content, ...more })).id,
      shown: async (name = 'ana') =>
        (await t.waiting(name, 'mention')).map(({ about }) => about.message_id),
    }
  }

  it('waits until they read it, reply or dismiss it', async () => {
    const t = await mentioning()
    const ids = [await t.post('@ana one'), await t.post('Two, @ana'), await t.post('@ana @ana')]
    await t.post('`@ana` is code')
    expect(await t.shown()).toEqual(ids)
    await t.expectSound()

    await t.ana.call('topic_mark_read', { topic_id: t.id, message_id: ids[0] })
    expect(await t.shown()).toEqual(ids.slice(1))
    await t.ana.call('attention_dismiss', { keys: (await t.waiting('ana', 'mention'))[0].key })
    await t.ana.call('message_post', { topic_id: await t.add(), content: 'Elsewhere, says @ana' })
    expect(await t.shown()).toEqual(ids.slice(2))
    await t.ana.call('message_post', { topic_id: t.id, content: 'Here' })
    expect(await t.shown()).toEqual([])
    await t.expectSound()
  })

  it('is only for one who sees the message, and while they do', async () => {
    const t = await mentioning()
    const id = await t.post('Ask @ana, @reader or @guest', { to: 'ana' })
    await t.post('Ask @guest')
    await t.owner.call('creative_share', { id: t.id, actor: 'guest', level: 'read' })
    expect([await t.shown(), await t.shown('reader'), await t.shown('guest')]).toEqual([
      [id],
      [],
      [],
    ])
    await t.owner.call('creative_share', { id: t.id, actor: 'ana', level: 'no_access' })
    expect(await t.shown()).toEqual([])
  })

  it('follows its message through an edit, a move and a deletion', async () => {
    const t = await mentioning()
    const id = await t.post('@reader look')
    await t.bot.call('message_edit', { id, content: '@ana look' })
    expect([await t.shown(), await t.shown('reader')]).toEqual([[id], []])

    const side = { creative_id: t.id, name: 'Side', comment_ids: [id] }
    const { id: topic_id } = await t.owner.call('topic_create', side)
    const creative_id = await t.add('Elsewhere')
    await t.owner.call('topic_move', { topic_id, creative_id })
    expect(await t.waiting('ana', 'mention')).toMatchObject([{ about: { topic_id, creative_id } }])
    await t.ana.call('topic_mark_read', { topic_id })
    expect(await t.shown()).toEqual([])

    await t.bot.call('message_delete', { id: await t.post('@ana never mind') })
    expect(await t.shown()).toEqual([])
    await t.expectSound()
  })
})
