import { expect, test } from 'vitest'
import { systemClock } from '../../src/adapters/services/system/clock.js'
import { openWorkspace } from '../../src/composition/index.js'
import { scriptsModule } from '../../src/domain/scripts/index.js'
import { skillsModule } from '../../src/domain/skills/index.js'
import { COMMANDS } from '../../src/domain/workspace/catalog.js'
import { backupOf, trash } from '../support/host-modules.js'
import { handlerClient, tokenFor } from '../support/server.js'
import { dump, refusalOf, testWorkspace } from '../support/workspace.js'

const namesOf = (commands) => commands.map(({ name }) => name)

const FILES = [
  { path: 'scripts/ask.ts', content: "export default async (input, ctx) => ctx.ask('Go on?')" },
  {
    path: 'scripts/read.ts',
    content: "export default async ({ id }, ctx) => ctx.call('creative_retrieval_service', { id })",
  },
  { path: 'triggers/hook.json', content: '{"on":"webhook","script":"ask"}' },
  { path: 'triggers/timed.json', content: '{"on":"cron","schedule":"* * * * *","script":"ask"}' },
  { path: 'triggers/done.json', content: '{"on":"completed","script":"ask"}' },
]

/** A store in which scripts were used, and the same store with both modules off. */
async function onAndOff() {
  let ahead = 0
  const clock = { ...systemClock, now: () => Date.now() + ahead }
  const on = await testWorkspace({ clock })
  await on.call('apply', { files: FILES })
  const { id } = await on.call('creative_create_service', { description: 'Unsayable' })
  await on.call('run', { script: 'ask', wait: '40s' })
  await on.call('run', { script: 'read', input: { id }, wait: '40s' })
  const off = await testWorkspace({ store: on.store, clock, without: ['scripts', 'skills'] })
  return { on, off, id, advance: (milliseconds) => void (ahead += milliseconds) }
}

test.each([scriptsModule, skillsModule])(
  'without $name, its commands are gone and no others',
  async (module) => {
    const workspace = await testWorkspace({ without: [module.name] })
    const gone = namesOf(module.commands)
    expect(namesOf(workspace.commands)).toEqual(
      namesOf(COMMANDS).filter((name) => !gone.includes(name)),
    )

    expect((await refusalOf(workspace.call(gone[0]))).code).toBe('not_found')
    expect(
      (await refusalOf(workspace.call('meta_tool', { action: 'get', tool_name: gone[0] }))).code,
    ).toBe('not_found')
  },
)

test.each([
  [['script'], /"script", which is no module of pleach. Only scripts and skills/],
  [['approvals'], /cannot work without its module approvals. Only scripts and skills/],
  ['scripts', /takes a list/],
])('without: %j is refused', async (without, message) => {
  expect((await refusalOf(openWorkspace({ store: 'memory:', without }))).message).toMatch(message)
})

test('no trigger fires and no question is shown, until the module is back', async () => {
  const { on, off, id, advance } = await onAndOff()
  const { runs } = await dump(on.store)

  advance(120_000)
  await off.call('creative_update_service', { id, progress: 1 })
  expect(await off.tick()).toMatchObject({ fired: 0, next_at: null })
  expect((await dump(on.store)).runs).toEqual(runs)

  expect((await off.call('attention_list')).count).toBe(0)
  expect(await off.call('brief')).not.toMatch(/question/i)
  expect(await on.call('brief')).toMatch(/question/i)
  await on.tick()
  expect((await dump(on.store)).runs.length).toBeGreaterThan(runs.length)
})

test('what it stored is still backed up, restored and purged', async () => {
  const { on, off, id } = await onAndOff()
  const backup = await backupOf(off)
  expect(backup).toBe(await backupOf(on))

  const target = await testWorkspace({ without: ['scripts'] })
  await target.restore(() => [backup])
  expect(await backupOf(target)).toBe(backup)

  await trash(off, id)
  await off.call('purge', { trash: true })
  expect(await backupOf(off)).not.toContain('Unsayable')
  expect((await off.call('doctor')).problems).toEqual([])
})

test('the server has no webhook, prompt, resource or tool of theirs, and no fault', async () => {
  const { on, off } = await onAndOff()
  const faults = []
  const server = handlerClient({ workspace: off, onFault: (fault) => faults.push(fault) })
  const token = await tokenFor(off)
  const mcp = async (method, params = {}) => {
    const accept = { Accept: 'application/json, text/event-stream' }
    return (await server.post('/mcp', token, { jsonrpc: '2.0', id: 1, method, params }, accept))
      .body
  }

  const { url } = await on.call('describe', { name: 'hook' })
  expect(await server.post(url, undefined, {})).toMatchObject({
    status: 404,
    body: { error: expect.stringMatching(/^There is nothing here/) },
  })
  const { paths } = await (await server.get('/api/openapi.json', token)).json()
  expect(paths).not.toHaveProperty('/api/run')

  const clientInfo = { name: 'test', version: '1' }
  const { result } = await mcp('initialize', {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo,
  })
  expect(result.capabilities).not.toHaveProperty('prompts')
  expect(result.instructions).not.toMatch(/\b(skill|script)/i)
  expect((await mcp('resources/list')).result.resources).toEqual([])
  expect(JSON.stringify((await mcp('tools/list')).result)).not.toMatch(/\b(skill|script)/i)
  expect((await mcp('tools/call', { name: 'whoami' })).result.isError).toBeUndefined()
  expect(faults).toEqual([])
})
