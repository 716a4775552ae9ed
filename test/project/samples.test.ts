import { execFileSync } from 'node:child_process'
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { expect, test } from 'vitest'
import { tempFolder } from '../support/workspace.js'

const samplesOf = (page) =>
  Array.from(readFileSync(page, 'utf8').matchAll(/```ts\n([^]*?)```/g), ([, code]) => code)

/** A project that has installed pleach and what the samples import beside it. */
function hostProject() {
  const folder = tempFolder()
  mkdirSync(join(folder, 'node_modules'))
  symlinkSync(resolve('.'), join(folder, 'node_modules/pleach'), 'junction')
  for (const name of ['zod', 'inversify', '@types']) {
    symlinkSync(resolve('node_modules', name), join(folder, 'node_modules', name), 'junction')
  }
  return folder
}

test.each([
  ['README.md', 0, '> Looks good.'],
  ['docs/library.md', 0, '{ id: 3 }'],
  ['docs/library.md', 1, "name: 'owner'"],
])('%s: sample %i type-checks and runs', (page, index, printed) => {
  const cwd = hostProject()
  writeFileSync(join(cwd, 'sample.mts'), samplesOf(page)[index])
  const run = (...args) => execFileSync(process.execPath, args, { cwd, encoding: 'utf8' })

  const flags = '--strict --skipLibCheck --module nodenext --target es2023 --types node'.split(' ')
  run(resolve('node_modules/typescript/bin/tsc'), ...flags, 'sample.mts')
  expect(run('sample.mjs')).toContain(printed)
})
