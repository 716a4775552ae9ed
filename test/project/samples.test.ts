import { spawnSync } from 'node:child_process'
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { expect, test } from 'vitest'
import { CONTEXT_TYPES } from '../../src/domain/runs/authoring-pack.js'
import { tempFolder } from '../support/workspace.js'

const samplesOf = (page) =>
  Array.from(readFileSync(page, 'utf8').matchAll(/```ts\n([^]*?)```/g), ([, code]) => code)

const TSC = resolve('node_modules/typescript/bin/tsc')
const FLAGS = '--strict --skipLibCheck --module nodenext --target es2023 --types node'.split(' ')

/** A project that has installed the built package, with only what that brings and its peers. */
function hostProject() {
  const folder = tempFolder()
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }')
  for (const name of ['dist', 'package.json'])
    cpSync(name, join(folder, 'node_modules/pleach', name), { recursive: true })

  const { dependencies, peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'))
  for (const name of ['@types/node', ...Object.keys({ ...dependencies, ...peerDependencies })]) {
    const link = join(folder, 'node_modules', name)
    mkdirSync(dirname(link), { recursive: true })
    symlinkSync(resolve('node_modules', name), link, 'junction')
  }
  return folder
}

function nodeIn(cwd, ...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, encoding: 'utf8' })
  expect(status, stdout + stderr).toBe(0)
  return stdout
}

test.each([
  ['README.md', 0, '> Looks good.'],
  ['docs/library.md', 0, '{ id: 3 }'],
  ['docs/library.md', 2, "name: 'owner'"],
])('%s: sample %i type-checks and runs', (page, index, printed) => {
  const cwd = hostProject()
  writeFileSync(join(cwd, 'sample.mts'), samplesOf(page)[index])
  nodeIn(cwd, TSC, ...FLAGS, 'sample.mts')
  expect(nodeIn(cwd, 'sample.mjs')).toContain(printed)
})

test('the examples type-check', () => {
  const cwd = hostProject()
  cpSync('examples', join(cwd, 'examples'), { recursive: true })
  const files = readdirSync('examples', { recursive: true })
    .filter((name) => name.endsWith('.ts'))
    .map((name) => join('examples', name))
  writeFileSync(join(cwd, 'context.d.ts'), CONTEXT_TYPES)
  expect(nodeIn(cwd, TSC, ...FLAGS, '--noEmit', 'context.d.ts', ...files)).toBe('')
})
