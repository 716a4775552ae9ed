import { expect, test } from 'vitest'
import { AUTHORING_PACK } from '../../src/domain/scripts/runs/authoring-pack.js'
import { jsonFile, mockService, script, scriptWorkspace, SECRET, shop } from '../support/scripts.js'
import { dump, refusalOf } from '../support/workspace.js'

const one = script('one', 'return 1')

test('apply makes versions, leaves what is the same, and prunes only when asked', async () => {
  const { owner } = await scriptWorkspace()
  const actions = async (args) =>
    (await owner.call('apply', args)).changes.map(
      ({ entity, action, version }) => `${entity} ${action} ${version}`,
    )

  expect(await actions({ files: [one, jsonFile('stores/out', {})] })).toEqual([
    'scripts/one created 1',
    'stores/out created 1',
  ])
  const resaved = {
    path: 'Scripts\\One.TS',
    content: `\ufeff${one.content.replaceAll('\n', '\r\n')}`,
  }
  expect(await actions({ files: [resaved] })).toEqual(['scripts/one unchanged 1'])
  expect((await owner.call('filestore')).stores).toEqual([{ name: 'out', files: 0, bytes: 0 }])
  expect(await actions({ files: [script('one', 'return 2')], prune: true })).toEqual([
    'scripts/one updated 2',
    'stores/out removed 1',
  ])

  expect((await owner.call('entity', { kind: 'script', name: 'one', version: '1' })).content).toBe(
    one.content,
  )
  await owner.call('entity', { kind: 'script', name: 'one', delete: true })
  expect((await owner.call('entity')).entities).toEqual([])
})

test('dryRun is refused by name, dry-run only checks, and neither applies anything', async () => {
  const { owner } = await scriptWorkspace()
  const before = await dump(owner.store)
  const refusal = await refusalOf(owner.call('apply', { files: [one], dryRun: true }))
  expect(refusal.message).toMatch(/"dryRun".*dry-run.*takes: files, dry-run, prune/)
  expect(
    await owner.call('apply', { files: [one], 'dry-run': true }, { readOnly: true }),
  ).toMatchObject({ dry_run: true })
  expect(await dump(owner.store)).toEqual(before)
})

test('all faults come at once, with file and line, and nothing is applied', async () => {
  const { owner } = await scriptWorkspace()
  const files = [
    one,
    script('broken', 'const a = 1\nconst = 2'),
    { path: 'scripts/imports.ts', content: "\nimport fs from 'node:fs'\nexport default () => fs" },
    {
      path: 'connections/bad.json',
      content: `{\n"credential": "${SECRET.slice(0, 8)}",\n"base_url": nope\n}`,
    },
    jsonFile('connections/filled', { base_url: 'https://example.com', credential: SECRET }),
    jsonFile('triggers/lost', { on: 'webhook', script: 'none' }),
    jsonFile('triggers/odd', { on: 'cron', script: 'one', schedule: 'often' }),
    { path: '../../etc/passwd', content: '' },
  ]
  const refusal = await refusalOf(owner.call('apply', { files }))
  expect(refusal.details.faults.map(({ file, line }) => `${file}:${line}`).sort()).toEqual([
    '../../etc/passwd:1',
    'connections/bad.json:3',
    'connections/filled.json:3',
    'scripts/broken.ts:3',
    'scripts/imports.ts:2',
    'triggers/lost.json:3',
    'triggers/odd.json:4',
  ])
  expect(JSON.stringify(refusal)).not.toContain('sk-hedge')
  expect((await owner.call('entity')).entities).toEqual([])
})

test.each([
  [Array.from({ length: 201 }, (_, at) => script(`s${at}`, '')), /s200\.ts.*200 files/],
  [[script('big', `//${'x'.repeat(262_144)}`)], /big\.ts.*262,144 bytes/],
  [
    Array.from({ length: 17 }, (_, at) => script(`s${at}`, `//${'x'.repeat(260_000)}`)),
    /s16\.ts.*4,194,304 bytes/,
  ],
])('a cap is refused by file and name (%#)', async (files, named) => {
  const { owner } = await scriptWorkspace()
  expect(await refusalOf(owner.call('apply', { files }))).toMatchObject({
    code: 'too_large',
    error: expect.stringMatching(named),
  })
})

test('a lock keeps others from applying or deleting, until it is released', async () => {
  const { owner, bot } = await scriptWorkspace()
  await bot.call('apply', { files: [one] })
  await bot.call('lock', { name: 'one', reason: 'Debugging' })
  const changed = { files: [script('one', 'return 2')] }

  expect((await refusalOf(owner.call('apply', changed))).message).toMatch(
    /locked by bot: "Debugging"/,
  )
  expect(
    (await refusalOf(owner.call('entity', { kind: 'script', name: 'one', delete: true }))).code,
  ).toBe('conflict')
  await owner.call('lock', { name: 'scripts/one', release: true })
  expect((await owner.call('apply', changed)).changes[0].action).toBe('updated')
})

test("the authoring pack's example applies and runs, and describe says what is missing", async () => {
  const { owner } = await scriptWorkspace()
  const service = await mockService()
  const files = Array.from(
    AUTHORING_PACK.matchAll(/^`(\w+\/[\w.-]+)`\n\n```\w+\n([^]*?)\n```/gm),
    ([, path, content]) => ({
      path,
      content: content.replace('https://shop.example.com', service.url),
    }),
  )
  await owner.call('apply', { files })
  expect(await owner.call('describe', { name: 'shop' })).toMatchObject({
    used_by: ['scripts/on-order'],
    missing: [expect.stringContaining('credential')],
  })

  await owner.call('credential_set', { connection: 'shop', value: SECRET })
  const { result } = await owner.call('run', {
    script: 'on-order',
    input: '{"order":"A 1"}',
    wait: '40s',
  })
  expect(result.status).toBe(200)
  expect(service.requests).toMatchObject([
    { url: '/api/orders/A%201', authorization: `Bearer ${SECRET}` },
  ])
  expect(await owner.call('describe', { name: 'on-order' })).toMatchObject({
    uses: ['connections/shop', 'stores/reports'],
    used_by: ['triggers/orders'],
    recent_runs: [{ status: 'succeeded' }],
  })
})

async function connected(answer?, more?) {
  const team = await scriptWorkspace()
  const service = await mockService(answer)
  await team.owner.call('apply', { files: [shop(service, more)] })
  await team.owner.call('credential_set', { connection: 'shop', value: SECRET })
  return { ...team, service }
}

test('a writing probe needs its flag and a scope that may write, and asked twice it writes twice', async () => {
  const { owner, service } = await connected()
  const post = { connection: 'shop', path: '/orders', method: 'POST', body: '{}' }
  const flagged = { ...post, 'acknowledge-write': true }

  expect((await refusalOf(owner.call('probe', post))).message).toContain('acknowledge-write')
  expect((await refusalOf(owner.call('probe', flagged, { readOnly: true }))).code).toBe('forbidden')
  expect(service.requests).toEqual([])
  await owner.call('probe', flagged)
  await owner.call('probe', flagged)
  expect(service.requests.map(({ method }) => method)).toEqual(['POST', 'POST'])
})

test('no path and no redirect leaves the connection', async () => {
  const other = await mockService()
  const { owner, service } = await connected((request, response) =>
    request.url === '/api/new'
      ? response.end('moved')
      : response
          .writeHead(302, { location: request.url === '/api/old' ? '/api/new' : other.url })
          .end(),
  )
  for (const path of [
    other.url,
    other.url.slice('http:'.length),
    '../admin',
    '/%2e%2e/admin',
    '/..%2fadmin',
    '\\\\elsewhere',
  ]) {
    expect((await refusalOf(owner.call('probe', { connection: 'shop', path }))).code, path).toBe(
      'invalid',
    )
  }
  expect(service.requests).toEqual([])
  expect((await owner.call('probe', { connection: 'shop', path: '/old' })).body).toBe('moved')
  expect((await owner.call('probe', { connection: 'shop', path: '/away' })).status).toBe(302)
  expect(other.requests).toEqual([])
})

test('a connection serves only those it names, once an operator has vouched for it', async () => {
  const { owner, bot, service } = await connected()
  const probe = (who) => who.call('probe', { connection: 'shop', path: '/' })
  expect((await refusalOf(probe(bot))).message).toContain('does not name bot')

  await bot.call('apply', { files: [shop(service, { actors: ['bot'] })] })
  expect((await refusalOf(probe(bot))).message).toContain('until an operator enables')
  expect((await refusalOf(bot.call('connection_enable', { name: 'shop' }))).code).toBe('forbidden')
  await owner.call('connection_enable', { name: 'shop' })
  expect((await probe(bot)).status).toBe(200)
})

test.each([[{ headers: { 'X-Key': '{credential}' } }], [{ base_url: 'http://127.0.0.1:9/api' }]])(
  '%j clears the credential, and disables the connection',
  async (change) => {
    const { owner, service } = await connected()
    await owner.call('apply', { files: [shop(service, change)] })
    expect((await owner.call('describe', { name: 'shop' })).missing).toHaveLength(2)
  },
)

test('a credential that the far end echoes shows in no answer, journal or backup', async () => {
  const { owner, run } = await connected((request, response) => {
    const sent = request.headers.authorization
    const forms = [
      sent,
      JSON.stringify(sent),
      encodeURIComponent(sent),
      btoa(sent),
      btoa(`a${sent}`),
      btoa(`ab${sent}`),
    ]
    response.writeHead(500, { 'x-echo': sent }).end(forms.join('\n'))
  })
  const probed = await owner.call('probe', { connection: 'shop', path: '/' })
  expect(probed.body.split('\n').filter((line) => !line.includes('[credential]'))).toEqual([])

  const failed = await refusalOf(
    run("throw new Error(JSON.stringify(await ctx.http('shop', '/')))"),
  )
  const refused = await refusalOf(
    owner.call('credential_set', { connection: 'shop', value: `${SECRET}\n\u00e9` }),
  )
  let backup = ''
  await owner.backup(() => (text) => void (backup += text))
  expect(
    JSON.stringify([
      probed,
      failed,
      refused,
      await owner.call('inspect', { run: 1, step: 1 }),
      backup,
    ]),
  ).not.toContain('hedge')
})
