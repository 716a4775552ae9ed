import { describe, expect, it } from 'vitest'
import { jsonFile, script, scriptWorkspace, whenRun } from '../support/scripts.js'
import { dump, refusalOf } from '../support/workspace.js'

const FILE =
  "const { id } = await ctx.call('creative_create_service', { description: `Bug ${Date.now()}` })"
const POST = "const sent = await ctx.http('far', '/tickets', { method: 'POST', body: { id } })"
const CHECK = 'if (!sent.ok) throw new Error(`Refused: ${sent.status}`)\nreturn id'
const INTAKE = [FILE, POST, CHECK].join('\n')
const TIMEOUT = { failure: 'no answer in time', maybeSent: true }

/** The far end gives these replies, one after another, and then 200. */
async function withReplies(...replies) {
  const requests = []
  const network = {
    async send({ method, url }) {
      requests.push(`${method} ${new URL(url).pathname}`)
      const reply = (await replies.shift()) ?? 200
      return typeof reply === 'number' ? { status: reply, headers: {}, body: '{}' } : reply
    },
  }
  const t = await scriptWorkspace({ network })
  const { owner } = t
  await owner.call('apply', {
    files: [jsonFile('connections/far', { base_url: 'https://far.test' })],
  })
  return {
    ...t,
    requests,
    fail: async (body, more?) =>
      expect((await refusalOf(t.run(body, more))).code).toBe('run_failed'),
    retry: (args = {}) => owner.call('run_retry', { run: 1, wait: 40, ...args }),
    fix: (body) => owner.call('apply', { files: [script('job', body)] }),
    calls: async () => (await owner.call('history', { run: 1 })).calls,
    bugs: async () =>
      (await dump(owner.store)).creatives.filter(({ title }) => title.startsWith('Bug')).length,
  }
}

describe('a retry', () => {
  it('takes the failed step again, and no earlier one', async () => {
    const t = await withReplies(401, 401)
    await t.fail(INTAKE, { input: { ticket: 7 } })
    expect(await t.owner.call('history', { run: 1 })).toMatchObject({
      starter: 'owner',
      input: { ticket: 7 },
      calls: [{ ok: true }, { status: 401, problem: 'The service answered 401.' }],
    })

    expect((await refusalOf(t.retry())).code).toBe('run_failed')
    expect((await refusalOf(t.retry({ attempt: 1 }))).code).toBe('conflict')
    expect(await t.retry({ attempt: 2 })).toMatchObject({ status: 'succeeded', attempt: 3 })
    expect((await t.calls()).map(({ status, set_aside }) => [status, set_aside])).toEqual([
      [undefined, undefined],
      [401, true],
      [401, true],
      [200, undefined],
    ])
    expect(await t.bugs()).toBe(1)
    expect((await refusalOf(t.retry())).code).toBe('conflict')
    expect((await t.owner.call('doctor', {})).problems).toEqual([])
  })

  it('repeats no write that went well after the failed one, and then replays rightly', async () => {
    const t = await withReplies(200, 429, 200)
    await t.fail(`const all = await Promise.all(['a', 'b', 'c'].map((path) => ctx.http('far', path, { method: 'POST' })))
if (all.some(({ ok }) => !ok)) throw new Error('One failed')
return [all.map(({ status }) => status), await ctx.ask('Good?')]`)

    expect(await t.retry()).toMatchObject({ status: 'waiting' })
    const { result } = await t.owner.call('continue', { run: 1, answer: 'yes' })
    expect(result).toEqual([[200, 200, 200], 'yes'])
    expect(t.requests).toEqual(['POST /a', 'POST /b', 'POST /c', 'POST /b'])
  })

  it('goes back past what the script did about the failure', async () => {
    const t = await withReplies(401)
    const say = (text) =>
      `await ctx.call('topic_message_create', { topic_id: id, content: '${text}' })`
    await t.fail(
      [FILE, POST, `if (!sent.ok) ${say('Failed')}`, `if (sent.ok) ${say('Sent')}`, CHECK].join(
        '\n',
      ),
    )
    expect(await t.retry()).toMatchObject({ status: 'succeeded' })
    expect(await t.bugs()).toBe(1)
  })

  it('goes on with a fixed script only when told to, and keeps what was done', async () => {
    const t = await withReplies()
    await t.fail([FILE, POST, 'return sent.nothing.id'].join('\n'))
    await t.fix([FILE, "await ctx.log('filed')", POST, CHECK].join('\n'))

    const { code, next } = await refusalOf(t.retry())
    expect([code, next.map((step) => step.arguments.version)]).toEqual(['invalid', [2, 1]])
    expect((await refusalOf(t.retry({ version: 9 }))).code).toBe('not_found')
    expect(await t.retry({ version: 2 })).toMatchObject({ status: 'succeeded', version: 2 })
    expect([await t.bugs(), t.requests.length]).toEqual([1, 1])
    expect((await t.calls()).at(-1).note).toContain('outcome of step 2')
  })

  it('stops where a fixed script would do an earlier effect differently', async () => {
    const t = await withReplies(401)
    await t.fail(INTAKE)
    await t.fix(INTAKE.replace('`Bug ', '`Bug: '))
    expect((await refusalOf(t.retry({ version: 2 }))).message).toContain('in place of step 1')
    expect(await t.bugs()).toBe(1)

    expect(await t.retry({ version: 1 })).toMatchObject({ status: 'succeeded' })
    expect(await t.bugs()).toBe(1)
  })

  it('takes a step that went well again when asked to', async () => {
    const t = await withReplies(202)
    await t.fail(INTAKE.replace('!sent.ok', 'sent.status !== 200'))
    expect((await refusalOf(t.retry())).code).toBe('run_failed')
    expect((await refusalOf(t.retry({ from_step: 9 }))).code).toBe('not_found')
    expect(await t.retry({ from_step: 2 })).toMatchObject({ status: 'succeeded' })
    expect([await t.bugs(), t.requests.length]).toEqual([1, 2])
  })

  it('asks before it sends a write again that may have happened', async () => {
    const t = await withReplies(504)
    await t.fail(INTAKE)
    expect((await t.retry()).waiting_for).toContain('answered 504')
    expect(t.requests).toHaveLength(1)
    expect(await t.owner.call('continue', { run: 1, question: 1 })).toMatchObject({
      status: 'succeeded',
    })
    expect(t.requests).toHaveLength(2)
  })

  it("is for the run's starter and operators, and lends a new author nothing", async () => {
    const t = await withReplies(401)
    await t.fail(INTAKE)
    expect((await refusalOf(t.bot.call('run_retry', { run: 1 }))).code).toBe('not_found')
    await t.bot.call('apply', { files: [script('job', `${INTAKE}\n`)] })
    expect((await refusalOf(t.retry({ version: 2 }))).message).toContain('does not name bot')
  })
})

describe('the journal', () => {
  it('tells of a write that timed out, whatever is then decided', async () => {
    const t = await withReplies(TIMEOUT, TIMEOUT, 200, TIMEOUT)
    await t.run("for (const path of 'abc') await ctx.http('far', path, { method: 'POST' })")
    await t.owner.call('continue', { run: 1, question: 1, answer: '{}' })
    await t.owner.call('continue', { run: 1, question: 2 })
    await t.owner.call('abort', { run: 1 })

    expect(await t.calls()).toMatchObject([
      {
        assumed: true,
        note: expect.stringMatching(/no answer in time.*owner said that it arrived/),
      },
      { note: expect.stringMatching(/no answer in time.*owner had it sent again/) },
      { ok: false, problem: expect.stringContaining('may or may not have happened') },
    ])
  })

  it.each([
    ['GET', 'before the answer came'],
    ['POST', 'may or may not have happened'],
  ])('has a step for a %s that was under way at an abort', async (method, problem) => {
    let reply
    const t = await withReplies(new Promise((resolve) => (reply = resolve)))
    await t.run(`await ctx.http('far', '/', { method: '${method}' })`, { wait: undefined })
    await expect.poll(() => t.requests, { timeout: 30_000 }).toHaveLength(1)
    await t.owner.call('abort', { run: 1 })
    reply(200)
    expect(await t.calls()).toMatchObject([
      { ok: false, problem: expect.stringContaining(problem) },
    ])
  })

  it('gives the start of a long input, and the rest on request', async () => {
    const t = await withReplies()
    const input = { text: 'x'.repeat(5000) }
    await t.run('return 1', { input })
    expect((await t.owner.call('position', { run: 1 })).input_start.length).toBeLessThanOrEqual(
      4000,
    )
    expect(await t.owner.call('run_input', { run: 1 })).toEqual({ run: 1, input })
    expect((await refusalOf(t.bot.call('run_input', { run: 1 }))).code).toBe('not_found')
  })
})

describe('a late answer', () => {
  const DEPLOY = "const first = await ctx.ask('Deploy to staging?')"

  it.each([
    ['another question', "return [first, await ctx.ask('Wipe the cache?')]"],
    ['a lost write', "return [first, (await ctx.http('far', '/', { method: 'POST' })).body]"],
  ])('does not settle %s', async (_, rest) => {
    const t = await withReplies(TIMEOUT)
    const answer = (args) => t.owner.call('continue', { run: 1, ...args })
    expect(await t.run(`${DEPLOY}\n${rest}`)).toMatchObject({ question_number: 1 })
    await answer({ question: 1, answer: 'yes' })
    const { next } = await whenRun(t.owner, 1, 'waiting')

    const before = await dump(t.owner.store)
    for (const late of [
      { answer: 'yes' },
      { question: 1, answer: 'yes' },
      { question: 1 },
      { question: 3, answer: 'yes' },
    ])
      expect((await refusalOf(answer(late))).code).toBe('conflict')
    expect(await dump(t.owner.store)).toEqual(before)
    expect((await answer({ ...next[0].arguments, answer: 'no' })).result).toEqual(['yes', 'no'])
  })

  it('may name no question while one person answers each in turn, as in release 1', async () => {
    const t = await withReplies(TIMEOUT)
    await t.owner.call('actor_add', { name: 'ana', kind: 'person', operator: true })
    await t.run(
      `${DEPLOY}\nawait ctx.ask('Wipe the cache?')\nawait ctx.http('far', '/', { method: 'POST' })`,
    )
    const answer = (actor) => actor.call('continue', { run: 1, answer: 'yes' })
    await answer(t.owner)

    expect((await refusalOf(answer(t.owner.as('ana')))).message).toContain('Wipe the cache?')
    expect(await answer(t.owner)).toMatchObject({ status: 'waiting', question_number: 3 })
    expect((await refusalOf(answer(t.owner))).message).toContain('whether a write arrived')
  })

  it('does not send a write a third time', async () => {
    const t = await withReplies(TIMEOUT, TIMEOUT)
    await t.run(INTAKE)
    await t.owner.call('continue', { run: 1, question: 1 })
    expect((await refusalOf(t.owner.call('continue', { run: 1, question: 1 }))).message).toContain(
      'too late',
    )
    expect(t.requests).toHaveLength(2)
  })
})
