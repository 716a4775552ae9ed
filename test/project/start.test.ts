import { readdirSync, readFileSync } from 'node:fs'
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { tempFolder } from '../support/workspace.js'

// In a process of its own, since other tests have built the fields. Each field has a description,
// which zod keeps in its registry.
const WATCH_FIELDS = `
  const { globalRegistry } = await import('zod')
  await import('./dist/domain/core/index.js')
  const built = []
  globalRegistry.add = (_, { description }) => built.push(description)

  await import('./dist/adapters/frontends/cli/index.js')
  const { COMMANDS } = await import('./dist/domain/workspace/index.js')
  const onLoad = built.splice(0)
  COMMANDS.find(({ name }) => name === 'creative_ready').input
  console.log(JSON.stringify({ onLoad, onUse: built }))
`

test('the fields of a command are built on first use, so that no start pays for the others', () => {
  const printed = execFileSync(process.execPath, ['--input-type=module', '-e', WATCH_FIELDS])
  expect(JSON.parse(String(printed))).toEqual({
    onLoad: [],
    onUse: expect.arrayContaining(['Only in this subtree']),
  })
})

// One `import { z } from 'zod'` brings in all of zod, which is a sixth of the program.
test("the program leaves out zod's translations", () => {
  const bundle = readdirSync('dist/program').find((name) => name.startsWith('program-'))
  expect(readFileSync(`dist/program/${bundle}`, 'utf8').includes('Ongeldige invoer')).toBe(false)
})

// There, `__filename` is a global that names no file.
test('the library finds SQLite and the sandbox from node -e', () => {
  const store = join(tempFolder(), 'pleach.db')
  const source = `import('./dist/composition/index.js').then(async ({ openWorkspace }) => {
    const workspace = await openWorkspace({ store: process.argv[1] })
    const files = [{ path: 'scripts/sum.ts', content: 'export default async () => 1200 + 34' }]
    await workspace.call('apply', { files })
    console.log((await workspace.call('run', { script: 'sum', wait: '60s' })).result)
    await workspace.close()
  })`
  expect(String(execFileSync(process.execPath, ['-e', source, store]))).toBe('1234\n')
})
