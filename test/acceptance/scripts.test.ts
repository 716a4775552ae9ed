import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { programServer, tokenFor } from '../support/server.js'
import { messageTexts, sandbox } from '../support/program.js'
import { filesOf, mockService, script, SECRET, whenRun } from '../support/scripts.js'

const REPORT = { ticket: 'T-7', title: 'Saving crashes' }

/** The example, pointed at a mock help desk. */
async function example() {
  const box = sandbox()
  const service = await mockService()
  const folder = join(box.folder, 'intake')
  cpSync('examples/bug-intake', folder, { recursive: true })
  const connection = join(folder, 'connections/helpdesk.json')
  writeFileSync(
    connection,
    JSON.stringify({
      ...JSON.parse(readFileSync(connection, 'utf8')),
      base_url: `${service.url}/api`,
      actors: ['agent'],
    }),
  )

  const owner = await box.library()
  await owner.call('actor_add', { name: 'triager', kind: 'agent' })
  const expectReported = () =>
    expect(service.requests).toEqual([
      {
        method: 'POST',
        url: '/api/tickets/T-7/replies',
        authorization: `Bearer ${SECRET}`,
        body: '{"text":"Fixed soon"}',
      },
    ])
  return { box, folder, owner, service, expectReported }
}

test('the example runs from a webhook to the help desk, driven from the terminal', async () => {
  const { box, owner, expectReported } = await example()
  expect((await box.run('apply intake')).stderr).toContain('needs its credential')
  await owner.call('credential_set', { connection: 'helpdesk', value: SECRET })
  const { url } = await programServer(box.store)

  const hook = (await box.json('describe new-bug')).url
  expect((await fetch(`${url}/hooks/guess`, { method: 'POST', body: '{}' })).status).toBe(404)
  const got = await fetch(url + hook)
  expect([got.status, got.headers.get('Allow')]).toEqual([405, 'POST'])
  const { run } = await (
    await fetch(url + hook, { method: 'POST', body: JSON.stringify(REPORT) })
  ).json()
  await whenRun(owner, run, 'waiting')

  expect((await box.run('work --as triager --drain -- echo A null check')).stdout).toContain(
    '1 done',
  )
  expect((await box.run('sessions')).stdout).toContain('What should we tell the customer')
  expect(await box.run(['continue', run, '--answer', 'Fixed soon'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('succeeded'),
  })
  expectReported()
})

test('an MCP client applies and runs the example, and nothing that it sends touches the disk', async () => {
  const { box, folder, owner, expectReported } = await example()
  const agent = await box.mcp()
  const tools = await agent.tools()
  expect(tools).toHaveLength(36)
  expect(JSON.stringify(tools).length).toBeLessThanOrEqual(24_000)
  const { contents } = await agent.client.readResource({ uri: 'pleach://authoring-pack' })
  expect(await agent.text('authoring-pack')).toBe(contents[0].text)

  const onDisk = () =>
    readdirSync(box.folder, { recursive: true }).filter((name) => !name.includes('pleach.db'))
  const before = onDisk()
  await agent.call('apply', { files: filesOf(folder) })
  await owner.call('credential_set', { connection: 'helpdesk', value: SECRET })
  const { run, next } = await agent.call('run', {
    script: 'file-bug',
    input: JSON.stringify(REPORT),
  })
  await whenRun(owner, run, 'waiting')

  await owner.call('continue', { run, answer: 'Fixed soon' })
  expect(await agent.call(next[0].tool, next[0].arguments)).toMatchObject({
    status: 'succeeded',
    result: { reply: 'Fixed soon' },
  })
  expect((await agent.call('filestore')).stores).toMatchObject([{ name: 'reports', files: 1 }])
  expect(onDisk()).toEqual(before)
  expectReported()
})

test('the example fails its run on a report with no title, and when nobody can take the bug', async () => {
  const owner = await sandbox().library()
  await owner.call('apply', { files: filesOf('examples/bug-intake') })
  const run = (input) => owner.call('run', { script: 'file-bug', input, wait: '40s' })

  await expect(run({ ticket: 7 })).rejects.toThrow('needs a ticket and a title')
  await expect(run(REPORT)).rejects.toThrow('no agent named triager')
})

test('over HTTP, MCP clients apply the example and take its turn when the webhook fires', async () => {
  const { box, folder, owner, expectReported } = await example()
  await owner.call('actor_add', { name: 'agent', kind: 'agent' })
  const server = await programServer(box.store)
  const author = await server.mcp(await tokenFor(owner, 'agent'))
  const triager = await server.mcp(await tokenFor(owner, 'triager'))

  await author.call('apply', { files: filesOf(folder) })
  await owner.call('credential_set', { connection: 'helpdesk', value: SECRET })
  const { url: hook } = await author.call('describe', { name: 'new-bug' })
  const { run } = (await server.post(hook, undefined, REPORT)).body

  const turn = await triager.call('task_next', { wait: 30 })
  await triager.call('task_finish', { task_id: turn.task_id, reply: 'A null check' })
  await whenRun(owner, run, 'waiting')
  expect(await author.text('sessions')).toContain('What should we tell the customer')
  expect(await author.refusal('continue', { run: String(run), answer: 'Mine' })).toMatchObject({
    code: 'forbidden',
  })

  await server.api('continue', await tokenFor(owner), { run, answer: 'Fixed soon' })
  expect(await author.call('history', { run: String(run) })).toMatchObject({
    status: 'succeeded',
    result: { reply: 'Fixed soon' },
  })
  expect(await messageTexts(owner, turn.topic_id)).toContain('A null check')
  expectReported()
})

test('the terminal follows a run and exits on its outcome, or says that nobody carries it on', async () => {
  const box = sandbox()
  const owner = await box.library()
  await owner.call('apply', {
    files: [
      script('job', "await ctx.sleep('50ms')\nif (input.fail) throw new Error('No')\nreturn input"),
    ],
  })
  writeFileSync(join(box.folder, 'in.json'), '\ufeff{"n": 1}\r\n')

  expect(await box.json('run job --input in.json')).toMatchObject({
    status: 'succeeded',
    result: { n: 1 },
  })
  expect(await box.run('run job --input -', { input: '{"fail": true}' })).toMatchObject({
    code: 8,
    stderr: expect.stringContaining('at line 3. Error: No'),
  })
  expect((await box.json('run job --no-wait')).next[0]).toMatchObject({
    why: expect.stringContaining('No process'),
    tool: 'continue',
  })
  expect(await box.json('continue 3')).toMatchObject({ status: 'succeeded' })
  expect(await box.json('run job --debug --wait 30s')).toMatchObject({ status: 'paused', line: 2 })
})

test('the terminal follows a debugged run through each pause, while another terminal steps it', async () => {
  const box = sandbox()
  const owner = await box.library()
  await owner.call('apply', {
    files: [script('job', 'await ctx.log(1)\nawait ctx.log(2)\nreturn 3')],
  })

  const following = box.shell('pleach run job --debug 2> told')
  await whenRun(owner, 1, 'paused')
  expect(await box.json('continue 1')).toMatchObject({ status: 'paused', line: 3 })
  const told = () => readFileSync(join(box.folder, 'told'), 'utf8')
  await expect.poll(told).toContain('paused at line 3')
  await box.run('continue 1 --to-end')

  const { code, stdout } = await following
  expect([code, stdout]).toEqual([0, expect.stringContaining('succeeded')])
})

test('a server keeps answering while scripts loop, hog memory and recurse', async () => {
  const box = sandbox()
  const owner = await box.library()
  const bodies = {
    loop: 'for (;;) {}',
    hog: "for (let text = 'x', all = []; ; ) all.push(text.repeat(1e7) + all.length)",
    deep: 'const down = () => down() + 1; down()',
  }
  await owner.call('apply', {
    files: Object.entries(bodies).map(([name, body]) => script(name, body)),
  })
  const call = (await programServer(box.store)).callerWith(await tokenFor(owner))

  for (const name of Object.keys(bodies)) await call('run', { script: name })
  await whenRun(owner, 3, 'failed')
  expect(await call('position', { run: '1' })).toMatchObject({ status: 'running' })
  for (const run of [1, 2, 3]) await whenRun(owner, run, 'failed')
  expect((await call('history', {})).runs.map(({ error }) => error)).toEqual([
    expect.stringContaining('stack overflow'),
    expect.stringMatching(/out of memory|over 5 s/),
    expect.stringContaining('over 5 s'),
  ])
})

test('the help on scripts shows a way to enter a credential, and it works as it is printed', async () => {
  const { box, owner, service } = await example()
  await box.run('apply intake')
  writeFileSync(join(box.folder, 'token.txt'), `${SECRET}\n`)

  const { stdout } = await box.run('help scripts')
  expect(stdout).toContain('console (pleach open)')
  const [line] = /pleach credential_set .*/.exec(stdout)
  expect(await box.shell(line.replace('NAME', 'helpdesk'))).toMatchObject({ code: 0 })
  await owner.call('probe', { connection: 'helpdesk', path: '/' })
  expect(service.requests).toMatchObject([{ authorization: `Bearer ${SECRET}` }])
})
