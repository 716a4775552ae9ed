import { spawnSync } from 'node:child_process'
import { cpSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { expect, test } from 'vitest'
import { parametersOf } from '../../src/domain/core/index.js'
import { COMMANDS } from '../../src/domain/workspace/index.js'
import { languageServer } from '../support/language-server.js'
import { tempFolder } from '../support/workspace.js'

const COMPILERS = [resolve('node_modules/typescript'), process.env.PLEACH_TEST_TYPESCRIPT].filter(
  Boolean,
)

/** A project that has the built package, and compiles these files. */
function hostProject(files) {
  const folder = tempFolder()
  cpSync('test/project/host-types', folder, { recursive: true })
  mkdirSync(join(folder, 'node_modules'))
  symlinkSync(resolve('.'), join(folder, 'node_modules/pleach'), 'junction')
  for (const name of ['zod', 'inversify', '@types'])
    symlinkSync(resolve('node_modules', name), join(folder, 'node_modules', name), 'junction')

  const compilerOptions = {
    strict: true,
    skipLibCheck: true,
    module: 'nodenext',
    target: 'es2023',
    types: ['node'],
    declaration: true,
    noEmit: true,
  }
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }')
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions, files }))
  return folder
}

function expectToCompile(...files) {
  const cwd = hostProject(files)
  for (const compiler of COMPILERS) {
    const tsc = spawnSync(process.execPath, [join(compiler, 'bin/tsc')], { cwd, encoding: 'utf8' })
    expect(tsc.stdout + tsc.stderr, compiler).toBe('')
    expect(tsc.status).toBe(0)
  }
}

/** The server with one file open, whose code has a `workspace`, a `scope` and an `outside`. */
async function editing(lines) {
  const folder = hostProject(['edited.ts'])
  const marked = [
    "import { defineCommand, type OutsideScope, type Scope, type Workspace } from 'pleach'",
    "import * as z from 'zod'",
    'declare const workspace: Workspace, scope: Scope, outside: OutsideScope',
    ...lines,
  ].join('\n')
  writeFileSync(join(folder, 'edited.ts'), marked.replaceAll('‸', ''))

  const server = await languageServer(folder)
  return { ...server, places: server.open('edited.ts', marked) }
}

const CALLERS = ['workspace', 'scope', 'outside']

test("scope.call checks names, arguments and answers, and the first release's code compiles", () =>
  expectToCompile('built-in.ts', 'release-1.ts'))

test('a host that lists its commands has them checked in handlers and through its token', () =>
  expectToCompile('own-commands.ts'))

test('a host can export its tables and modules, and write helpers that take any caller', () =>
  expectToCompile('exported.ts'))

test('every argument of every command shows its description on hover', async () => {
  const described = COMMANDS.flatMap((command) =>
    Object.entries(parametersOf(command).properties)
      .filter(([, { description }]) => description)
      .map(([key, { description }]) => ({ name: command.name, key, description })),
  )
  const { places, hover } = await editing(
    described
      .map(
        ({ name, key }) =>
          `void ((args: ArgsOf<Extract<BuiltInCommand, { name: '${name}' }>>) => args['‸${key}'])`,
      )
      .concat("import type { ArgsOf, BuiltInCommand } from 'pleach'"),
  )

  expect(places.length).toBeGreaterThan(200)
  for (const [at, { name, key, description }] of described.entries())
    expect
      .soft((await hover(places[at])).replaceAll('`', ''), `${name} ${key}`)
      .toContain(description.replaceAll('`', ''))
})

test('an editor helps with a call, whoever makes it', async () => {
  const { places, hover, completions } = await editing(
    CALLERS.flatMap((caller) => [
      `await ${caller}.call('creative_ready', { ‸limit: 5 })`,
      `await ${caller}.call('creative_batch_service', { operations: [{ action: 'delete', id: 1, ‸subtree: true }] })`,
      `{ const { ‸id } = await ${caller}.call('creative_create_service', { description: 'Ship' }) }`,
      `await ${caller}.call('creative_ready', { ‸ })`,
      `await ${caller}.call('‸')`,
    ]),
  )

  for (const caller of CALLERS) {
    const [limit, subtree, id, keys, names] = places.splice(0, 5)
    expect.soft(await hover(limit), caller).toMatch(/Tasks to list, up to 200[^]*default[^]*50/)
    expect.soft(await hover(subtree), caller).toContain('Also delete all that is under it')
    expect.soft(await hover(id), caller).toContain('id: number')
    expect.soft((await completions(keys)).join(), caller).toMatch(/claim.*under|under.*claim/)
    expect.soft(await completions(names), caller).toContain('topic_message_create')
  }
})

test("a doc comment on an argument of a host's command shows too", async () => {
  const { places, hover } = await editing([
    'const input = {\n/** What went wrong */\ntitle: z.string() }',
    "const bug = defineCommand({ name: 'bug', description: 'File.', input, kind: 'read', run: async () => 1 })",
    'declare const own: Workspace<typeof bug>',
    "await own.call('bug', { ‸title: 'Crash' })",
  ])
  expect(await hover(places[0])).toContain('What went wrong')
})
