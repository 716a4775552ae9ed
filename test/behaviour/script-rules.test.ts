import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { runLine } from '../../src/domain/scripts/runs/payload.js'
import { handlerClient, tokenFor } from '../support/server.js'
import { rootTexts } from '../support/program.js'
import {
  ECHO,
  filesOf,
  jsonFile,
  mockService,
  save,
  script,
  scriptWorkspace,
  SECRET,
  shop,
  whenRun,
} from '../support/scripts.js'
import { dump, tempFolder } from '../support/workspace.js'

/** Each tool, with its words and its flags. */
const TOOLS = {
  whoami: [],
  filestore: ['after'],
  entity: ['kind', 'name', 'version', 'delete'],
  apply: ['files', 'dry-run', 'prune'],
  describe: ['name'],
  lock: ['name', 'release', 'reason'],
  run: ['script', 'input', 'debug', 'no-wait', 'wait'],
  probe: ['connection', 'path', 'method', 'body', 'acknowledge-write'],
  sessions: ['after'],
  position: ['run'],
  continue: ['run', 'to-end', 'answer', 'question'],
  abort: ['run'],
  history: ['run', 'after'],
  inspect: ['run', 'step'],
  'authoring-pack': [],
}
const SWITCHES = 'delete dry-run prune release debug no-wait acknowledge-write to-end'.split(' ')

/** An MCP client of a workspace that holds `echo`. */
async function remote(scope = 'full') {
  const { owner } = await scriptWorkspace()
  await owner.call('apply', { files: [ECHO] })
  const token = await tokenFor(owner, 1, scope)
  return { owner, mcp: await handlerClient({ workspace: owner }).mcp(token) }
}

async function connectShop(owner) {
  const service = await mockService()
  await owner.call('apply', { files: [shop(service)] })
  await owner.call('credential_set', { connection: 'shop', value: SECRET })
  return service
}

describe('as tools', () => {
  test('all fifteen are listed, with switches as booleans and all else but the folder as text', async () => {
    const { mcp } = await remote()
    const listed = new Map((await mcp.tools()).map((tool) => [tool.name, tool.inputSchema]))
    const typeFor = (key) =>
      key === 'files' ? 'array' : SWITCHES.includes(key) ? 'boolean' : 'string'

    for (const [name, keys] of Object.entries(TOOLS)) {
      const types = Object.entries(listed.get(name).properties ?? {}).map(([key, { type }]) => [
        key,
        type,
      ])
      expect(Object.fromEntries(types), name).toEqual(
        Object.fromEntries(keys.map((key) => [key, typeFor(key)])),
      )
    }
    for (const name of ['login', 'setup', 'files', 'credential_set'])
      expect(listed.has(name), name).toBe(false)
  })

  test('each refuses an unknown key, naming it and what the tool takes', async () => {
    const { mcp } = await remote()
    for (const [name, keys] of Object.entries(TOOLS)) {
      const { code, error } = await mcp.refusal(name, { stray: true })
      expect(code, name).toBe('invalid')
      for (const word of ['"stray"', ...keys]) expect(error, name).toContain(word)
    }
  })

  test('a flag of two words is refused without its hyphen, and nothing happens', async () => {
    const { owner, mcp } = await remote()
    const service = await connectShop(owner)
    await mcp.call('run', { script: 'echo', debug: true, wait: '30s' })
    const before = await dump(owner.store)

    for (const [flag, [name, args]] of Object.entries({
      'dry-run': ['apply', { files: [script('other', '')] }],
      'no-wait': ['run', { script: 'echo' }],
      'to-end': ['continue', { run: '1' }],
      'acknowledge-write': ['probe', { connection: 'shop', path: '/', method: 'POST' }],
    })) {
      const camel = flag.replace(/-(.)/, (_, letter) => letter.toUpperCase())
      for (const key of [camel, flag.replace('-', '_')])
        expect((await mcp.refusal(name, { ...args, [key]: true })).error).toMatch(
          new RegExp(`"${key}".*${flag}`),
        )
    }
    expect(await dump(owner.store)).toEqual(before)
    expect(service.requests).toEqual([])
  })

  test('a run that pauses is a success, and its follow-ups alone lead to its end', async () => {
    const { owner, mcp } = await remote()
    const follow = ({ next }) => mcp.call(next[0].tool, next[0].arguments)
    const started = await mcp.call('run', { script: 'echo', input: '[7]', debug: true })
    expect(started.status).toBe('running')
    await whenRun(owner, started.run, 'paused')
    expect((await mcp.call('sessions')).sessions).toMatchObject([{ run: started.run }])

    const ended = await follow(await follow(started))
    expect(ended).toMatchObject({ status: 'succeeded', result: [7] })
    expect(await follow(await follow(ended))).toMatchObject({ call: 'ctx.log', arguments: ['in'] })
  })

  test.each([
    ['Ship it?', 'Ship it?'],
    ['Say "go!"', 'Say "go!"'],
    ['Name it', 'Name it.'],
  ])('the line of a run that asks %s has one closing mark', async (question, end) => {
    const { run } = await scriptWorkspace()
    const parked = await run('return ctx.ask(input)', { input: JSON.stringify(question) })
    expect(runLine(parked).split('to: ')[1]).toBe(end)
  })

  test('the very same run call, sent twice, starts two runs', async () => {
    const { mcp } = await remote()
    const send = () => mcp.call('run', { script: 'echo', wait: '30s' })
    expect([await send(), await send()]).toMatchObject([
      { run: 1, status: 'succeeded' },
      { run: 2, status: 'succeeded' },
    ])
  })

  test('a wait that runs out answers with the run, and no-wait cannot go with it', async () => {
    const { mcp } = await remote()
    await mcp.call('apply', { files: [script('slow', "await ctx.sleep('2h')")] })
    const both = { script: 'slow', wait: '1s', 'no-wait': true }
    expect((await mcp.refusal('run', both)).error).toContain('not both')
    expect(await mcp.call('run', { script: 'slow', wait: '1s' })).toMatchObject({
      run: 1,
      next: expect.arrayContaining([expect.objectContaining({ tool: 'history' })]),
    })
  })

  test('no path that a call names is read or written', async () => {
    const { mcp } = await remote()
    const folder = tempFolder()
    save(folder, [script('there', ''), jsonFile('input', { word: 'needle' })])
    const before = filesOf(folder)

    for (const [name, args] of [
      ['run', { script: 'echo', input: join(folder, 'input.json') }],
      ['apply', { files: folder }],
      ['apply', { folder }],
      ['apply', { files: [{ path: join(folder, 'scripts/there.ts') }] }],
      ['apply', { files: [{ ...ECHO, path: join(folder, ECHO.path) }] }],
    ]) {
      const refusal = await mcp.refusal(name, args)
      expect(refusal.code).toBe('invalid')
      expect(JSON.stringify(refusal)).not.toContain('needle')
    }
    expect(filesOf(folder)).toEqual(before)
    expect((await mcp.call('entity')).entities).toMatchObject([{ name: 'echo' }])
  })

  test('filestore counts the files and bytes of every store', async () => {
    const { mcp } = await remote()
    const fill = script(
      'fill',
      "for (const name of ['a', 'b']) await ctx.files.put('full', name, 'né')",
    )
    await mcp.call('apply', {
      files: [fill, jsonFile('stores/bare', {}), jsonFile('stores/full', {})],
    })
    await mcp.call('run', { script: 'fill', wait: '30s' })
    expect((await mcp.call('filestore')).stores).toEqual([
      { name: 'bare', files: 0, bytes: 0 },
      { name: 'full', files: 2, bytes: 6 },
    ])
  })

  test('a read token reads everything, the pack as a resource too, and changes nothing', async () => {
    const { owner, mcp } = await remote('read')
    const service = await connectShop(owner)
    await owner.call('run', { script: 'echo', wait: '30s' })
    await owner.call('run', { script: 'echo', debug: true, wait: '30s' })
    const before = await dump(owner.store)

    for (const name of ['whoami', 'filestore', 'entity', 'describe', 'sessions', 'history'])
      await mcp.call(name)
    expect((await mcp.call('position', { run: '2' })).line).toBe(2)
    expect((await mcp.call('inspect', { run: '1', step: '1' })).ok).toBe(true)
    expect((await mcp.call('apply', { files: [ECHO], 'dry-run': true })).dry_run).toBe(true)
    expect((await mcp.call('probe', { connection: 'shop', path: '/' })).status).toBe(200)
    const { resources } = await mcp.client.listResources()
    const { uri } = resources.find((one) => one.uri.endsWith('authoring-pack'))
    const { contents } = await mcp.client.readResource({ uri })
    expect(contents[0].text).toBe(await mcp.text('authoring-pack'))

    for (const [name, args] of Object.entries({
      apply: { files: [script('other', '')] },
      entity: { kind: 'script', name: 'echo', delete: true },
      lock: { name: 'echo' },
      run: { script: 'echo' },
      continue: { run: '2' },
      abort: { run: '2' },
      probe: { connection: 'shop', path: '/', method: 'POST', 'acknowledge-write': true },
    }))
      expect((await mcp.refusal(name, args)).code, name).toBe('forbidden')
    expect(await dump(owner.store)).toEqual(before)
    expect(service.requests).toMatchObject([{ method: 'GET' }])
  })

  test('no tool call enters a credential, not even with the full token of an operator', async () => {
    const { owner, mcp } = await remote()
    await mcp.call('apply', { files: [shop(await mockService())] })
    const args = { connection: 'shop', value: SECRET }
    const refusals = [
      await mcp.refusal('credential_set', args),
      await mcp.refusal('meta_tool', {
        action: 'run',
        tool_name: 'credential_set',
        arguments: args,
      }),
    ]
    expect(refusals.map(({ code }) => code)).toEqual(['forbidden', 'forbidden'])
    expect(JSON.stringify(refusals)).not.toContain('hedge')
    expect((await owner.call('describe', { name: 'shop' })).missing).toEqual([
      expect.stringContaining('credential'),
    ])
  })
})

test("an agent's trigger skips no approval when a person's message fires it", async () => {
  const { owner, bot } = await scriptWorkspace()
  const { id } = await owner.call('creative_create_service', { description: 'Place' })
  const batch = script(
    'batch',
    "await ctx.call('creative_batch_service', { operations: [{ action: 'create', description: 'Made' }] })",
  )
  await bot.call('apply', {
    files: [
      batch,
      jsonFile('triggers/said', { on: 'message', script: 'batch', contains: 'launch' }),
    ],
  })

  await owner.call('topic_message_create', { topic_id: id, content: 'launch' })
  await whenRun(owner, 1, 'waiting')
  expect((await owner.call('run_wait', { run: 1, wait: 30 })).waiting_for).toBe('approval 1')
  expect(await rootTexts(owner)).toEqual(['Place'])
})

test('a script cannot load a module by a name that it computes', async () => {
  const { run } = await scriptWorkspace()
  const body = `return (0, eval)("imp" + "ort('node:fs')").then(() => 'loaded', () => 'refused')`
  expect((await run(body)).result).toBe('refused')
})
