import { execFile } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { openWorkspace } from '../../src/composition/index.js'
import { storeAt } from '../../src/composition/store-at.js'
import { runWriter } from '../support/crashes.js'
import { POSTGRES, tempPostgresUrl } from '../support/postgres.js'
import { buildRelease1, HAS_RELEASE_1 } from '../support/release-1.js'
import { startServer } from '../support/start-server.js'
import { dump, tempFolder } from '../support/workspace.js'

const TODAY = resolve('dist/program/pleach.js')

const STORES = [
  ['SQLite', () => join(tempFolder(), 'store.db'), '.format-1'],
  ['a folder', () => `dir:${tempFolder()}`, '/format-1'],
  ...(POSTGRES ? [['Postgres', tempPostgresUrl, undefined] as const] : []),
] as const

const run = (program, ...args) => runWith({}, program, ...args)

function runWith(variables, program, ...args) {
  const env = { PATH: process.env.PATH, HOME: tempFolder(), ...variables }
  return new Promise((done) =>
    execFile(process.execPath, [program, ...args], { env }, (error, stdout, stderr) =>
      done({ code: error?.code ?? 0, stdout, stderr }),
    ),
  )
}

const writesIn = (text) => [...new Set(text.match(/Written \d+/g))]

describe.skipIf(!HAS_RELEASE_1 && !process.env.PLEACH_TEST_NO_SKIPS)('release 1', () => {
  let folder, release
  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), 'pleach-release-1-'))
    release = buildRelease1(folder)
  }, 600_000)
  afterAll(() => rmSync(folder, { recursive: true, force: true }))

  test.each(STORES)(
    'writes to %s while three of today upgrade it: nothing is lost, and its next write is refused',
    async (_, newUrl, copySuffix) => {
      const url = newUrl()
      let upgrades = Promise.resolve([])
      const printed = await runWriter(
        'test/support/release-1-writer.mjs',
        [release.library, url],
        (line, child) => {
          if (line !== 'Written 10') return
          onTestFinished(() => void child.kill())
          upgrades = Promise.all([1, 2, 3].map(() => run(TODAY, 'ready', '--store', url)))
        },
      )
      const acknowledged = writesIn(printed.join('\n'))
      expect(printed.slice(acknowledged.length)).toEqual(
        Array(3).fill(expect.stringMatching(/^refused: .*Upgrade pleach/)),
      )

      const ends = await upgrades
      expect(ends.map(({ code }) => code)).toEqual([0, 0, 0])
      const told = ends.map(({ stderr }) => stderr).filter(Boolean)
      const copy = copySuffix && url + copySuffix
      expect(told).toEqual([expect.stringContaining('Upgraded the store from format 1 to 2')])
      expect(told[0]).toContain(copy?.replace('dir:', '') ?? 'restore an earlier backup')

      const store = await storeAt(url)
      const workspace = await openWorkspace({ store })
      onTestFinished(() => workspace.close())
      const rows = JSON.stringify(await dump(store))
      expect(writesIn(rows)).toEqual(acknowledged)
      expect(rows).not.toContain('Late')
      expect((await workspace.call('doctor')).problems).toEqual([])

      expect((await run(release.program, 'add', 'Late', '--store', url)).stderr).toContain(
        'Upgrade pleach',
      )
      expect(JSON.stringify(await dump(store))).toBe(rows)
      if (!copy) return

      const backup = await run(release.program, 'backup', '-', '--store', copy)
      expect(writesIn(backup.stdout)).toEqual(acknowledged)
      expect((await run(release.program, 'add', 'Back', '--store', copy)).code).toBe(0)
      expect((await run(release.program, 'doctor', '--store', copy)).code).toBe(0)
    },
  )

  test.each(STORES)("today's backup takes %s that release 1 wrote", async (_, newUrl) => {
    const url = newUrl()
    await run(release.program, 'add', 'Written 1', '--store', url)
    expect(writesIn((await run(TODAY, 'backup', '-', '--store', url)).stdout)).toHaveLength(1)
  })

  test("today's terminal works with its server, or says that the server is older", async () => {
    const folder = tempFolder()
    const store = ['--store', join(folder, 'store.db')]
    await run(release.program, 'add', 'Written 1', ...store)
    const create = ['token', 'create', '--for', 'owner', '--scope', 'full', '--json']
    const { token } = JSON.parse((await run(release.program, ...create, ...store)).stdout)
    const serve = ['serve', '--port', '0', ...store]
    const { ready } = await startServer(serve, folder, {}, release.program)
    const today = (...args) =>
      runWith({ PLEACH_URL: ready.url, PLEACH_TOKEN: token }, TODAY, ...args)

    expect((await today('brief')).stdout).toContain('Written 1')
    for (const args of [['log'], ['show', '3']])
      expect((await today(...args)).stderr).toContain('The server runs pleach 0.1.0')
  })
})
