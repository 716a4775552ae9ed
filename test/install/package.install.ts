import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { beforeAll, describe, expect, inject, onTestFinished, test } from 'vitest'
import { entryPoints, exportsOf } from '../../scripts/entry-points.js'
import { connect } from '../support/program.js'
import { NODES } from './nodes.js'
import { install, offerDriver, run, versionOf } from './npm.js'

const root = inject('root')
const tarball = inject('tarball')
const tool = (name) => resolve('node_modules/.bin', name)
// Declarations are checked too, so one that names a missing package is a fault.
const TSC_FLAGS = '--strict --module nodenext --target es2023 --types node'.split(' ')
const projectOf = (source, node) => join(root, `${source}-${NODES.indexOf(node)}`)
const INSTALLS = NODES.flatMap((node) =>
  ['tarball', 'git'].map((source) => [source, node.name, node]),
)

beforeAll(async () => {
  const [own, other] = NODES
  const prebuilt = join(root, 'prebuilt')
  const offered = await offerDriver(prebuilt, own)
  const head = (await run('git', ['rev-parse', 'HEAD'])).trim()
  const tools = ['vitest', 'fast-check', '@hono/node-server'].map(
    (name) => `${name}@${versionOf(name)}`,
  )
  const specs = {
    tarball: [tarball, ...tools],
    git: ['--allow-git=root', `git+${pathToFileURL('.').href}#${head}`],
  }
  const from = (source, node) =>
    install(projectOf(source, node), specs[source], { ...node.env, ...offered })

  const underOther = async () => {
    await from('tarball', other)
    // npm builds a git URL in a clone, and would compile the lock file's driver there, which the
    // build never uses. Any binary that this Node can load saves those minutes.
    const binary = `node_modules/better-sqlite3/prebuilds/${process.platform}-${process.arch}.node`
    if (other.driverMajor === 13 && other.abi !== own.abi)
      await offerDriver(prebuilt, other, join(projectOf('tarball', other), binary))
    await from('git', other)
  }
  await Promise.all([from('tarball', own), from('git', own), other && underOther()])
})

describe.each(INSTALLS)('installed from %s with %s', (source, _, node) => {
  const cwd = projectOf(source, node)
  const bin = join(cwd, 'node_modules/.bin/pleach')
  const place = { cwd, env: { HOME: cwd, PATH: `${dirname(node.path)}:/usr/bin:/bin` } }
  const pleach = (...args) => run(bin, args, place)

  test('the terminal imports a plan, works on it and talks about it', async () => {
    await pleach('import', 'node_modules/pleach/examples/plan.md')
    await pleach('done', '8')
    expect(await pleach('tree')).toMatch(/✓ \[8\] Rank by what is in season/)
    await pleach('say', '3', 'Search is next.')
    expect(await pleach('read', '3', '--max-chars', '2000')).toContain('Search is next.')
  })

  test('an MCP client plans, claims and talks', async () => {
    const args = ['mcp', '--as', 'builder', '--store', 'mcp.db']
    const { call, text } = await connect(
      new StdioClientTransport({ command: bin, args, stderr: 'ignore', ...place }),
    )
    const { id } = await call('creative_create_service', { description: 'Pack' })
    expect(await text('creative_ready', { claim: true })).toContain('Pack')
    await call('topic_message_create', { topic_id: id, content: 'Packed.' })
    expect(await text('topic_messages', { topic_ids: [id] })).toContain('Packed.')
  })

  test('the terminal runs a script', async () => {
    mkdirSync(join(cwd, 'jobs/scripts'), { recursive: true })
    writeFileSync(join(cwd, 'jobs/scripts/sum.ts'), 'export default async () => 1200 + 34')
    await pleach('apply', 'jobs', '--store', 'jobs.db')
    expect(await pleach('run', 'sum', '--store', 'jobs.db')).toContain('1234')
  })

  test('the server has the console, with each file that its page names', async () => {
    const server = spawn(bin, ['serve', '--port', '0', '--store', 'served.db'], place)
    const closed = once(server, 'close')
    onTestFinished(async () => {
      server.kill()
      await closed
    })
    let printed = ''
    for (const stream of [server.stdout, server.stderr]) stream.on('data', (t) => (printed += t))
    await expect.poll(() => printed, { timeout: 60_000 }).toMatch(/http:\/\/[\d.]+:\d+\D/)

    const [url] = /http:\/\/[\d.]+:\d+/.exec(printed)
    const files = (await (await fetch(url)).text()).match(/console\/[\w.]+/g)
    expect(files).toContain('console/app.js')
    for (const file of files) expect((await fetch(`${url}/${file}`)).status, file).toBe(200)
  })

  test('a program type-checks, does the main job and runs a script', async () => {
    cpSync('test/install/host-program.ts', join(cwd, 'program.ts'))
    await run(tool('tsc'), [...TSC_FLAGS, 'program.ts'], { cwd })
    expect(JSON.parse(await run(node.path, ['program.js'], place))).toMatchObject({
      page: expect.stringContaining('Looks good.'),
      code: 'invalid',
      run: { status: 'succeeded', result: 42 },
      console: 200,
      client: { actor: 'reviewer', event: 'creative.created' },
      stores: ['FilesystemStore', 'MemoryStore', 'PostgresStore'],
      likeness: 1,
    })
  })
})

describe('the tarball', () => {
  const cwd = projectOf('tarball', NODES[0])

  test('it holds the build, the manual and the examples, and nothing else', () => {
    expect(readdirSync(join(cwd, 'node_modules/pleach')).toSorted()).toEqual(
      'LICENSE README.md dist docs examples package.json'.split(' '),
    )
  })

  test('every export of every entry point can be named', async () => {
    const lines = entryPoints().map(({ specifier, source }, at) => {
      // Two entry points may export one name.
      const names = exportsOf(source).map(({ name }) => `${name} as ${name}${at}`)
      return `export type { ${names.join(', ')} } from '${specifier}'`
    })
    writeFileSync(join(cwd, 'names.ts'), lines.join('\n'))
    expect(await run(tool('tsc'), [...TSC_FLAGS, '--noEmit', 'names.ts'], { cwd })).toBe('')
  })

  test("the examples pass in the project's own vitest", async () => {
    cpSync(join(cwd, 'node_modules/pleach/examples'), join(cwd, 'examples'), { recursive: true })
    const flags = ['--maxWorkers=1', '--no-isolate', '--testTimeout=120000', '--reporter=verbose']
    const printed = await run(join(cwd, 'node_modules/.bin/vitest'), ['run', ...flags], { cwd })
    expect(printed).toContain('the store contract on MapStore')
  })

  test('publint finds nothing', async () => {
    expect(await run(tool('publint'), ['run', tarball, '--strict'])).toContain('All good')
  })

  test('attw finds that the types resolve for ES modules', async () => {
    const printed = await run(tool('attw'), [tarball, '--profile', 'esm-only', '--format', 'ascii'])
    expect(printed).toContain('pleach/testing')
  })
})
