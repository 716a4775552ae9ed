import { expect, test } from 'vitest'
import { jsonFile, mockService, script, scriptWorkspace, whenRun } from '../support/scripts.js'
import { refusalOf } from '../support/workspace.js'

const CREATE = "ctx.call('creative_create_service', { description: 'Made' })"
const titles = async (workspace) =>
  (await workspace.call('creative_retrieval_service', { format: 'json' })).creatives.map(
    ({ description }) => description,
  )

test('run answers at once with its follow-up, waits when asked, and asked twice starts twice', async () => {
  const { owner, run } = await scriptWorkspace()
  const started = await run(`await ${CREATE}; return input.n * 2`, {
    wait: undefined,
    input: '{"n":4}',
  })
  expect(started).toMatchObject({
    run: 1,
    status: 'running',
    next: [{ tool: 'history', arguments: { run: '1' } }],
  })
  expect(await whenRun(owner, 1, 'succeeded')).toMatchObject({
    result: 8,
    calls: [{ call: 'ctx.call', line: 2, ok: true }],
  })

  expect(await owner.call('run', { script: 'job', input: { n: 5 }, wait: '30s' })).toMatchObject({
    run: 2,
    status: 'succeeded',
    result: 10,
  })
  expect(await titles(owner)).toEqual(['Made', 'Made'])
  expect((await refusalOf(owner.call('run', { script: 'job', input: 'input.json' }))).message).toBe(
    `input must be a JSON document, such as a file's contents, not "input.json".`,
  )
})

test('a debugged run pauses before each call, replays its clock and chance, and keeps its version', async () => {
  const { owner, run } = await scriptWorkspace()
  const body = `const seen = [Math.random(), Date.now(), new Date().getTime()]\nawait ctx.log(seen)\nconst both = await Promise.all([${CREATE}, ${CREATE}])\nreturn { seen, ids: both.map((one) => one.id) }`
  expect(await run(body, { debug: true })).toMatchObject({
    status: 'paused',
    steps: 0,
    line: 3,
    pending: { call: 'ctx.log' },
  })
  expect((await owner.call('sessions')).sessions).toMatchObject([
    { run: 1, waiting_for: 'continue' },
  ])

  await owner.call('apply', { files: [script('job', 'return "new"')] })
  expect(await owner.call('continue', { run: '1' })).toMatchObject({ status: 'paused', steps: 1 })
  expect(await owner.call('continue', { run: '1' })).toMatchObject({ status: 'paused', steps: 2 })
  expect((await owner.call('position', { run: '1' })).source).toContain('Promise.all')

  const { result } = await owner.call('continue', { run: '1', 'to-end': true })
  expect(result.seen).toEqual((await owner.call('inspect', { run: '1', step: '1' })).arguments[0])
  expect(result.ids[1]).toBe(result.ids[0] + 1)
  expect(await titles(owner)).toEqual(['Made', 'Made'])
})

test.each([
  ['const down = () => down() + 1; down()', /stack overflow/],
  ['await new Promise(() => {})', /nothing will ever settle/],
  ["type A = string\nconst a: A = 'x'\nthrow new Error('Boom ' + a)", /line 4\. Error: Boom x/],
  ["\nawait ctx.call('topic_list', { nope: 1 })", /line 3\. PleachError: Unknown key "nope"/],
  ["await ctx.call('approval_approve', { id: 1 })", /not a tool/],
  ["await ctx.sleep('soon')", /ctx\.sleep\('500ms'/],
])('%s fails the run with its reason, while the workspace answers', async (body, reason) => {
  const { owner, run } = await scriptWorkspace()
  await run(body, { wait: undefined })
  await whenRun(owner, 1, 'failed')
  expect(await refusalOf(owner.call('run_wait', { run: 1 }))).toMatchObject({
    code: 'run_failed',
    exit_code: 8,
    error: expect.stringMatching(reason),
  })
})

test('a script has no process, require, timers or network, and can catch a refusal', async () => {
  const { run } = await scriptWorkspace()
  const names = ['process', 'require', 'fetch', 'setTimeout', 'std', 'os', 'WebAssembly']
  const { result } = await run(
    `const code = await ctx.call('topic_list', { creative_id: 99 }).catch((error) => error.code)\nreturn [code, ${names.map((name) => `typeof ${name}`).join()}]`,
  )
  expect(result).toEqual(['not_found', ...names.map(() => 'undefined')])
})

test('files, sleeps and aborts work, also in the middle of a loop', async () => {
  const { owner, run } = await scriptWorkspace()
  const body =
    "const at = Date.now(); await ctx.files.put('out', 'a.txt', 'é😀'); await ctx.sleep('30ms')\nreturn [await ctx.files.get('out', 'a.txt'), Date.now() - at >= 30]"
  expect((await run(body)).result).toEqual(['é😀', true])

  await run("await ctx.sleep('2h')", { wait: undefined })
  expect((await whenRun(owner, 2, 'waiting')).waiting_for).toContain('sleep')
  await run("await ctx.log('in'); for (;;) {}", { wait: undefined })
  await expect
    .poll(async () => (await owner.call('history', { run: 3 })).steps, { timeout: 30_000 })
    .toBe(1)
  for (const id of [2, 3]) expect((await owner.call('abort', { run: id })).status).toBe('aborted')
  expect((await refusalOf(owner.call('continue', { run: 3 }))).code).toBe('conflict')
})

test('only a person answers a question, and a run shows only to its starter and operators', async () => {
  const { owner, bot, run } = await scriptWorkspace()
  await owner.call('actor_add', { name: 'ana', kind: 'person' })
  const ana = owner.as('ana')
  const { id } = await owner.call('creative_create_service', { description: 'Place' })
  await run(`return ctx.ask('Ship it?', { topic_id: ${id} })`, { author: bot, starter: bot })

  expect(await owner.call('topic_messages', { topic_ids: id })).toContain('Ship it?')
  expect((await refusalOf(bot.call('continue', { run: 1, answer: 'yes' }))).code).toBe('forbidden')
  expect((await refusalOf(ana.call('history', { run: 1 }))).code).toBe('not_found')
  expect(await ana.call('continue', { run: 1, answer: 'no' })).toEqual({ success: true, run: 1 })
  expect((await whenRun(bot, 1, 'succeeded')).result).toBe('no')
  expect((await ana.call('history')).runs).toEqual([])
})

test('a write whose outcome was lost parks the run, and is not sent again by itself', async () => {
  const { owner, run } = await scriptWorkspace()
  const service = await mockService((request) => request.socket.destroy())
  await owner.call('apply', { files: [jsonFile('connections/far', { base_url: service.url })] })

  const parked = await run(
    "return (await ctx.http('far', '/pay', { method: 'POST', body: { sum: 3 } })).json",
  )
  expect(parked).toMatchObject({
    status: 'waiting',
    waiting_for: expect.stringContaining('outcome was lost'),
  })
  await owner.tick()
  expect((await owner.call('continue', { run: 1, answer: '{"paid":3}' })).result).toEqual({
    paid: 3,
  })
  expect(service.requests).toMatchObject([{ body: '{"sum":3}' }])
})

test("an agent's script gains nothing when a person runs it", async () => {
  const { owner, bot, run } = await scriptWorkspace()
  const { id: open } = await owner.call('creative_create_service', { description: 'Open' })
  const { id: hidden } = await owner.call('creative_create_service', {
    description: 'Hidden needle',
    parent_id: open,
  })
  await owner.call('creative_share', { id: hidden, actor: 'bot', level: 'no_access' })
  const { id: note } = await owner.call('message_post', {
    topic_id: open,
    content: 'Private needle',
    to: 'owner',
  })

  const attempts = [
    ['creative_update_service', { id: hidden, progress: 1 }],
    ['creative_share', { id: open, actor: 'bot', level: 'admin' }],
    ['topic_messages', { topic_ids: [1, 2, open, hidden] }],
    ['search', { query: 'needle' }],
    ['creative_retrieval_service', { format: 'json' }],
    ['topic_branch', { source_topic_id: open, comment_ids: note }],
    ['message_delete', { id: note }],
    ['apply', { files: [script('mine', '')] }],
    [
      'meta_tool',
      { action: 'run', tool_name: 'apply', arguments: { files: [script('mine', '')] } },
    ],
  ]
  const body = `const all = []; for (const [tool, args] of ${JSON.stringify(attempts)}) all.push(await ctx.call(tool, args).catch((error) => error.code)); return all`
  const { result } = await run(body, { author: bot })
  expect(JSON.stringify(result)).not.toContain('needle')
  expect(result[4].creatives).toMatchObject([{ children_count: 0 }])
  expect([...result.slice(0, 2), ...result.slice(5)]).toEqual([
    'not_found',
    'forbidden',
    'not_found',
    'forbidden',
    'forbidden',
    'forbidden',
  ])
})

test.each(['author', 'starter'])(
  'a batch waits for approval when the %s is an agent, and then runs once',
  async (role) => {
    const { owner, bot, run } = await scriptWorkspace()
    const body =
      "return (await ctx.call('creative_batch_service', { operations: [{ action: 'create', description: 'Made' }] })).success"
    expect(await run(body, { [role]: bot })).toMatchObject({
      status: 'waiting',
      waiting_for: 'approval 1',
    })
    expect(await titles(owner)).toEqual([])

    await owner.call('approval_approve', { id: 1 })
    expect((await whenRun(owner, 1, 'succeeded')).result).toBe(true)
    expect(await titles(owner)).toEqual(['Made'])

    await run(body, { [role]: bot })
    await owner.call('approval_reject', { id: 2, reason: 'One is enough' })
    expect((await whenRun(owner, 2, 'failed')).error).toContain('One is enough')
  },
)

test('message and completed triggers start runs as their author, on what that author may read', async () => {
  const { owner, bot } = await scriptWorkspace()
  const create = async (args) => (await owner.call('creative_create_service', args)).id
  const [open, hidden] = [
    await create({ description: 'Open' }),
    await create({ description: 'Hidden' }),
  ]
  await owner.call('creative_share', { id: hidden, actor: 'bot', level: 'no_access' })
  const triggers = [
    jsonFile('triggers/said', { on: 'message', script: 'echo', contains: 'deploy' }),
    jsonFile('triggers/done', { on: 'completed', script: 'echo' }),
  ]
  await bot.call('apply', { files: [script('echo', 'return input'), ...triggers] })

  await owner.call('topic_message_create', { topic_id: hidden, content: 'Deploy' })
  await owner.call('topic_message_create', { topic_id: open, content: 'Hello' })
  await owner.call('message_post', { topic_id: open, content: 'Deploy', to: 'owner' })
  await owner.call('topic_message_create', { topic_id: open, content: 'DEPLOY now' })
  await owner.call('creative_complete', { ids: [hidden, open] })

  expect((await whenRun(bot, 1, 'succeeded')).result).toMatchObject({
    topic_id: open,
    author: 'owner',
    content: 'DEPLOY now',
  })
  expect((await whenRun(bot, 2, 'succeeded')).result).toEqual({
    id: open,
    title: 'Open',
    parent_id: null,
  })
  expect((await owner.call('history')).runs).toHaveLength(2)
})

test('a cron trigger fires once for each tick', async () => {
  let ahead = 0
  const { systemClock } = await import('../../src/adapters/services/system/clock.js')
  const { owner } = await scriptWorkspace({
    clock: { ...systemClock, now: () => Date.now() + ahead },
  })
  await owner.call('apply', {
    files: [
      script('echo', 'return input'),
      jsonFile('triggers/yearly', { on: 'cron', script: 'echo', schedule: '0 0 1 1 *', input: 7 }),
    ],
  })

  ahead = Date.parse((await owner.tick()).next_at) - Date.now()
  await Promise.all([owner.tick(), owner.tick()])
  expect((await whenRun(owner, 1, 'succeeded')).result).toBe(7)
  expect((await owner.call('history')).runs).toHaveLength(1)
})

test("a trigger's run of an agent's script is refused what the agent may not do", async () => {
  const { owner, bot } = await scriptWorkspace()
  const { id } = await owner.call('creative_create_service', { description: 'Kept' })
  await owner.call('creative_share', { id, actor: 'bot', level: 'read' })
  const body = `await ctx.call('creative_update_service', { id: ${id}, description: 'Changed' })`
  const trigger = (name) => jsonFile(`triggers/${name}`, { on: 'message', script: 'edit' })
  await bot.call('apply', { files: [script('edit', body), trigger('agents')] })
  await owner.call('apply', { files: [trigger('owners')] })

  await owner.call('topic_message_create', { topic_id: id, content: 'go' })
  for (const run of [1, 2]) {
    await whenRun(owner, run, 'failed')
    expect(await owner.call('inspect', { run, step: 1 })).toMatchObject({
      ok: false,
      refusal: { code: 'forbidden' },
    })
  }
  expect(await titles(owner)).toEqual(['Kept'])
})

test('a run that is parked on a question ends in the version that it began with', async () => {
  const { owner, run } = await scriptWorkspace()
  await run(`await ${CREATE}\nreturn 'old ' + (await ctx.ask('Ship it?'))`)
  expect(await run("await ctx.log('other')\nreturn 'new'")).toMatchObject({ result: 'new' })

  expect(await owner.call('continue', { run: 1, answer: 'yes' })).toMatchObject({
    version: 1,
    result: 'old yes',
  })
  expect(await titles(owner)).toEqual(['Made'])
})
