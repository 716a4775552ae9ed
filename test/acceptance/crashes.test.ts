import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { audit, bundleWriter, crashWriters, createRoot, runWriter } from '../support/crashes.js'
import { POSTGRES, tempPostgresUrl } from '../support/postgres.js'
import { tempFolder } from '../support/workspace.js'

const WHOLE = { lost: [], partial: [], problems: [] }

test.for([
  ['SQLite', () => `sqlite:${join(tempFolder(), 'store.db')}`],
  ['a folder', () => `dir:${tempFolder()}`],
  ['Postgres', tempPostgresUrl],
])(
  'killed writers lose no acknowledged write and leave no half batch in %s',
  async ([name, url], { skip }) => {
    skip(name === 'Postgres' && !POSTGRES)
    const outcome = await crashWriters({
      writer: await bundleWriter(tempFolder()),
      url: url(),
      kills: 4,
    })
    expect(outcome).toMatchObject(WHOLE)
    expect(outcome.acknowledged).toBeGreaterThan(0)
  },
)

test('four processes that write to a folder at once lose nothing', async () => {
  const [writer, url] = [await bundleWriter(tempFolder()), `dir:${tempFolder()}`]
  const root = await createRoot(url)
  const printed = await Promise.all(
    [1, 2, 3, 4].map((n) => runWriter(writer, [url, root, `w${n}`, 3])),
  )

  const neverWritten = 'batch w9.0.0'
  expect(await audit(url, [...printed.flat(), neverWritten])).toEqual({
    ...WHOLE,
    acknowledged: 4 * 3 * 6 + 1,
    lost: [neverWritten],
  })
})

test("a dead holder's lock on a folder is taken over", async () => {
  const [writer, folder] = [await bundleWriter(tempFolder()), tempFolder()]
  const url = `dir:${folder}`
  const root = await createRoot(url)
  const locks = () => readdirSync(join(folder, 'locks'))

  const printed = []
  for (let number = 0; locks().length === 0; number++) {
    const killHolder = (_, child) => locks().length > 0 && child.kill('SIGKILL')
    printed.push(...(await runWriter(writer, [url, root, `w${number}`, 20], killHolder)))
  }

  expect(await audit(url, printed)).toMatchObject(WHOLE)
  expect(locks()).toEqual([])
})
