// Each test breaks an install, and then runs the command that pleach prints, as a user would.
import { spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { build } from 'esbuild'
import { beforeAll, describe, expect, inject, test } from 'vitest'
import { connect } from '../support/program.js'
import { NODES } from './nodes.js'
import { install, offerDriver, run, versionOf } from './npm.js'

const root = mkdtempSync(join(inject('root'), 'with space-'))
const PROGRAM = 'node_modules/pleach/dist/program/pleach.js'
const templateOf = (node) => join(root, `template-${NODES.indexOf(node)}`)
let offered

/** A host's program: `node host STORE COMMAND ARGS` prints the answer or the refusal. */
const HOST = `import { openWorkspace } from 'pleach'
  import 'pleach/sqlite'
  const [store, name, args] = process.argv.slice(2)
  openWorkspace({ store })
    .then((workspace) => workspace.call(name, JSON.parse(args)).finally(() => workspace.close()))
    .catch(({ code, message }) => ({ code, message }))
    .then((answer) => console.log(JSON.stringify(answer)))`

beforeAll(async () => {
  offered = await offerDriver(join(root, 'prebuilt'), NODES[0])
  await Promise.all(
    NODES.map((node) => install(templateOf(node), [inject('tarball')], envOf(node))),
  )
})

const envOf = (node) => ({ ...node.env, ...offered, npm_config_prefer_offline: 'true' })
const placeOf = (cwd) => ({ cwd, env: { HOME: cwd, PATH: '/usr/bin:/bin' } })

async function projectOf(node) {
  const cwd = mkdtempSync(join(root, 'project-'))
  await run('cp', ['-a', `${templateOf(node)}/.`, cwd])
  writeFileSync(join(cwd, 'host.js'), HOST)
  return cwd
}

function pleach(node, cwd, ...args) {
  const options = { ...placeOf(cwd), encoding: 'utf8', timeout: 60_000 }
  return spawnSync(node.path, [PROGRAM, ...args], options)
}

async function hostCall(node, cwd, file, store, name, args) {
  return JSON.parse(await run(node.path, [file, store, name, JSON.stringify(args)], placeOf(cwd)))
}

function repair(node, cwd, message) {
  const [, where, command] = /run this in (.*): (npm .*)/.exec(message)
  return run('sh', ['-c', command], { cwd: where.startsWith('/') ? where : cwd, env: envOf(node) })
}

async function expectRepairableDriver(node, cwd, problem) {
  const task = { description: 'hi' }
  const refusal = await hostCall(node, cwd, 'host.js', 'a.db', 'creative_create_service', task)
  expect(refusal).toEqual({ code: 'unavailable', message: expect.stringContaining(problem) })

  const { message } = refusal
  for (const args of [
    ['add', 'hi'],
    ['serve', '--port', '0'],
  ])
    expect(pleach(node, cwd, ...args)).toMatchObject({
      signal: null,
      stderr: expect.stringContaining(message),
    })

  const args = [PROGRAM, 'mcp', '--as', 'builder']
  const mcp = await connect(
    new StdioClientTransport({ command: node.path, args, stderr: 'ignore', ...placeOf(cwd) }),
  )
  expect(JSON.stringify(await mcp.refusal('creative_create_service', task))).toContain(message)

  await repair(node, cwd, message)
  expect(pleach(node, cwd, 'add', 'hi')).toMatchObject({ status: 0 })
}

describe.each(NODES.map((node) => [node.name, node]))('with %s', (_, node) => {
  test('without the driver, all but SQLite works, and the printed command installs it', async () => {
    const cwd = await projectOf(node)
    rmSync(join(cwd, 'node_modules/better-sqlite3'), { recursive: true })

    expect(pleach(node, cwd, '--help')).toMatchObject({ status: 0 })
    for (const store of ['memory:', 'dir:plans'])
      expect(pleach(node, cwd, 'add', 'hi', '--store', store)).toMatchObject({ status: 0 })
    await expectRepairableDriver(node, cwd, 'better-sqlite3 is not installed')
  })

  test('a driver whose install script is blocked is repaired while scripts stay blocked', async () => {
    const cwd = await projectOf(node)
    rmSync(join(cwd, 'node_modules/better-sqlite3'), { recursive: true })
    writeFileSync(join(cwd, '.npmrc'), 'ignore-scripts=true\n')
    const spec = `better-sqlite3@${versionOf('better-sqlite3')}`
    await run('npm', ['install', '--no-audit', spec], { cwd, env: envOf(node) })

    await expectRepairableDriver(node, cwd, 'better-sqlite3 is not built')
  })
})

describe('a bundle', () => {
  test.each([
    ['esm', 'host.mjs', NODES[0]],
    ['cjs', 'host.cjs', NODES.at(-1)],
  ])('as %s, it is told what it left out, and how to add it', async (format, file, node) => {
    const cwd = mkdtempSync(join(root, 'bundle-'))
    const banner = `import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url)`
    await build({
      stdin: { contents: HOST, resolveDir: templateOf(node) },
      outfile: join(cwd, file),
      bundle: true,
      platform: 'node',
      format,
      banner: { js: format === 'esm' ? banner : '' },
      logLevel: 'error',
    })
    const call = (name, args) => hostCall(node, cwd, file, 'dir:plans', name, args)
    const files = [{ path: 'scripts/sum.ts', content: 'export default async () => 1200 + 34' }]
    const runSum = () => call('run', { script: 'sum', wait: '60s' })

    const refusal = await call('apply', { files })
    expect(refusal.code).toBe('unavailable')
    expect(refusal.message).toContain('quickjs-emscripten-core is missing')
    await repair(node, cwd, refusal.message)
    await call('apply', { files })
    expect(await runSum()).toMatchObject({ result: 1234 })

    const variant = '@jitl/quickjs-wasmfile-release-sync'
    expect(versionOf(variant, cwd)).toBe(versionOf(variant, templateOf(node)))
    rmSync(join(cwd, 'node_modules', variant, 'dist/emscripten-module.wasm'))
    const error = await runSum()
    expect(error.code).toBe('run_failed')
    expect(error.message).toContain(`${variant}/wasm is missing`)
    for (const folder of error.message.match(/node_modules\/\S+/g))
      rmSync(join(cwd, folder), { recursive: true })
    await repair(node, cwd, error.message)
    expect(await runSum()).toMatchObject({ result: 1234 })

    const add = () =>
      hostCall(node, cwd, file, 'a.db', 'creative_create_service', { description: 'hi' })
    await repair(node, cwd, (await add()).message)
    expect(await add()).toMatchObject({ success: true })
  })
})

const older = NODES.find(({ driverMajor }) => driverMajor === 12)
const newer = NODES.find(({ driverMajor }) => driverMajor === 13)

describe.runIf(older && newer)('after a change of Node', () => {
  test('a driver built for an older Node is named, and the printed command replaces it', async () => {
    await expectRepairableDriver(newer, await projectOf(older), 'was built for another Node')
  })

  test('driver 13 does not crash an older Node, and the printed command replaces it', async () => {
    await expectRepairableDriver(older, await projectOf(newer), 'needs Node 22.14 or later')
  })
})
