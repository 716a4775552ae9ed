import { spawnSync } from 'node:child_process'
import { cpSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { expect, test } from 'vitest'
import { VERSION } from '../../src/domain/core/commands/version.js'
import { tempFolder } from '../support/workspace.js'

const ANSWER = { status: 0, stdout: `${VERSION}\n`, stderr: '' }

/** A copy of the built program that has never run. */
function installed() {
  const folder = tempFolder()
  cpSync(new URL('../../dist/program', import.meta.url), folder, {
    recursive: true,
    filter: (path) => basename(path) !== '.cache',
  })
  const cache = join(folder, '.cache')
  return {
    cache,
    files: () => readdirSync(cache).map((name) => join(cache, name)),
    run: (word) =>
      spawnSync(process.execPath, [join(folder, 'pleach.js'), word], { env: {}, encoding: 'utf8' }),
  }
}

test('the first run keeps its compiled code, which the next one accepts', () => {
  const { run, files } = installed()
  expect(run('--version')).toMatchObject(ANSWER)
  const written = files().map((file) => statSync(file).ino)
  expect(written).toHaveLength(1)

  expect(run('--version')).toMatchObject(ANSWER)
  expect(files().map((file) => statSync(file).ino)).toEqual(written)
})

test('a cache that was cut short is replaced without a word', () => {
  const { run, files } = installed()
  run('--version')
  const [file] = files()
  writeFileSync(file, readFileSync(file).subarray(0, 1000))

  expect(run('--version')).toMatchObject(ANSWER)
  expect(statSync(file).size).toBeGreaterThan(1000)
})

test('the program runs where it cannot keep a cache', () => {
  const { run, cache } = installed()
  writeFileSync(cache, 'in the way')
  expect(run('--version')).toMatchObject(ANSWER)
})

test('a mistyped command leaves no cache', () => {
  const { run, cache } = installed()
  expect(run('raedy').stderr).toContain('There is no command')
  expect(existsSync(cache)).toBe(false)
})
