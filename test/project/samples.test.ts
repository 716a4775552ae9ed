import { spawnSync } from 'node:child_process'
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { expect, test } from 'vitest'
import { CONTEXT_TYPES } from '../../src/domain/scripts/runs/authoring-pack.js'
import { blocksOf, PAGES, proseOf } from '../support/manual.js'
import { POSTGRES, tempSchema } from '../support/postgres.js'
import { tempFolder } from '../support/workspace.js'

const TSC = resolve('node_modules/typescript/bin/tsc')
const FLAGS = '--strict --skipLibCheck --module nodenext --target es2023 --types node'.split(' ')
const PROGRAM = resolve('dist/program/pleach.js')

/** What the samples and examples for other libraries have their reader install. */
const LIBRARIES = ['@hono/node-server', '@types/node', '@openai/agents', '@opentelemetry/api', 'ai']

/** Samples that lean on the reader's own code, by a text that only they hold. They are not run. */
const FRAGMENTS = {
  'await userOf(request)': `
    declare const workspace: import('pleach').Workspace, request: Request, clientAddress: string
    declare function userOf(request: Request): Promise<{ email: string; isGuest: boolean } | undefined>`,
  'createClient({ url': `
    declare const token: string`,
  'source.backup(': `
    declare const source: import('pleach').Workspace, target: import('pleach').Workspace`,
  'new MyStore(': `
    declare const MyStore: new (url: string) => import('pleach').Store
    declare const MyClock: new () => import('pleach').Clock
    declare function createEmptyDatabase(): Promise<{ url: string; drop(): Promise<void>; stop(): Promise<void>; start(): Promise<void> }>`,
}

const preludeOf = (code) => Object.entries(FRAGMENTS).find(([text]) => code.includes(text))?.[1]

/** Each row of a table that starts with an entry point, as an import of the names in its next cell. */
const importsOf = (page) =>
  Array.from(proseOf(page).matchAll(/^\| `(pleach[/a-z]*)` +\|([^|]*)/gm), ([, from, cell]) => {
    const names = Array.from(cell.matchAll(/`(\w{6,})[`(]/g), ([, name]) => name)
    return `export type { ${names.join(', ')} } from '${from}'\n`
  })

/** A project that has installed the built package, with only what that brings, its peers and those libraries. */
function hostProject() {
  const folder = tempFolder()
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }')
  for (const name of ['dist', 'package.json'])
    cpSync(name, join(folder, 'node_modules/pleach', name), { recursive: true })
  cpSync('examples', join(folder, 'examples'), { recursive: true })

  const { dependencies, peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'))
  for (const name of [...LIBRARIES, ...Object.keys({ ...dependencies, ...peerDependencies })]) {
    const link = join(folder, 'node_modules', name)
    mkdirSync(dirname(link), { recursive: true })
    symlinkSync(resolve('node_modules', name), link, 'junction')
  }

  function node(args, variables = {}) {
    const env = { HOME: folder, PATH: process.env.PATH, ...variables }
    const options = { cwd: folder, env, encoding: 'utf8', timeout: 100_000 }
    const { status, stdout, stderr } = spawnSync(process.execPath, args, options)
    expect(status, `${args.at(-1)}\n${stdout}${stderr}`).toBe(0)
    return stdout
  }

  function write(name, text) {
    writeFileSync(join(folder, name), text)
    return name
  }
  return { node, write }
}

test("the manual's samples and the examples type-check, and the whole programs run", () => {
  const { node, write } = hostProject()
  const schema = POSTGRES ? tempSchema() : ''
  const samples = PAGES.flatMap((page) =>
    blocksOf(page, 'ts').map((code, at) => ({ code, name: `${page.replace('/', '-')}-${at + 1}` })),
  )
  node([
    TSC,
    ...FLAGS,
    '--outDir',
    'out',
    ...samples.map(({ code, name }) =>
      write(`${name}.mts`, code.replace('customer_17', schema) + (preludeOf(code) ?? '')),
    ),
    write('names.mts', PAGES.flatMap(importsOf).join('')),
    write('context.d.ts', CONTEXT_TYPES),
    ...readdirSync('examples', { recursive: true })
      .filter((name) => name.endsWith('.ts'))
      .map((name) => join('examples', name)),
  ])

  // The sample that sets a credential takes its connection as applied.
  node([PROGRAM, 'apply', 'examples/bug-intake', '--store', 'plans.db'])
  const variables = { DATABASE_URL: POSTGRES, SECRET_KEY: 'k'.repeat(32), HELPDESK_TOKEN: 'token' }
  const printed = samples
    .filter(({ code }) => !preludeOf(code) && (POSTGRES || !code.includes('DATABASE_URL')))
    .map(({ name }) => node([`out/${name}.mjs`], variables))
    .join('')
  for (const text of ['> Looks good.', '{ id: 3 }', "name: 'owner'"])
    expect(printed).toContain(text)
})
