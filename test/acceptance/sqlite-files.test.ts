import { spawn } from 'node:child_process'
import { once } from 'node:events'
import * as fs from 'node:fs'
import { dirname, join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { expect, onTestFinished, test } from 'vitest'
import { SqliteStore } from '../../src/adapters/stores/sqlite/index.js'
import { allRows, note, NOTES, SCHEMA, seed } from '../../src/testing/store/fixtures.js'
import { backupOf } from '../support/full-workspace.js'
import { addTask, rootTexts, sandbox } from '../support/program.js'
import { refusalOf, tempFolder, testWorkspace } from '../support/workspace.js'

const LIBRARY = new URL('../../dist/composition/index.js', import.meta.url).href
const UNAVAILABLE = { code: 'unavailable' }

const newPath = () => join(tempFolder(), 'x.db')
const remove = (path, ...suffixes) => suffixes.forEach((suffix) => fs.rmSync(path + suffix))

function filesBeside(path) {
  const folder = dirname(path)
  return fs.readdirSync(folder).map((name) => [name, fs.readFileSync(join(folder, name), 'base64')])
}

function savedLogs(path) {
  return filesBeside(path).flatMap(([name, bytes]) => (name.includes('-wal.saved') ? [bytes] : []))
}

/** Another process adds a task and is killed, so that the task is only in the log. */
async function addAndDie(path, description) {
  const source = `
    const { openWorkspace } = await import(process.argv[1])
    const workspace = await openWorkspace({ store: process.argv[2] })
    await workspace.call('creative_create_service', { description: process.argv[3] })
    process.kill(process.pid, 'SIGKILL')`
  const args = ['--input-type=module', '-e', source, LIBRARY, path, description]
  expect(await once(spawn(process.execPath, args), 'close')).toEqual([null, 'SIGKILL'])
}

async function someBackup() {
  const source = await testWorkspace()
  await addTask(source, 'Restored')
  return backupOf(source)
}

test.each([
  ['a deleted file', (path) => remove(path, '')],
  ['an emptied file', (path) => fs.truncateSync(path)],
  ['a deleted file and index', (path) => remove(path, '', '-shm')],
  ['a deleted file and log', (path) => remove(path, '', '-wal')],
  [
    'a file with a journal',
    (path) => (fs.renameSync(`${path}-wal`, `${path}-journal`), remove(path, '', '-shm')),
  ],
])('no store is restored, made or read as empty over the leftovers of %s', async (_, damage) => {
  const { run } = sandbox()
  const [path, link] = [newPath(), newPath()]
  fs.symlinkSync(path, link)
  await addAndDie(path, 'Recent')
  damage(path)
  const before = filesBeside(path)

  const input = await someBackup()
  for (const store of [path, link]) {
    for (const command of [
      'restore -',
      'add New',
      ...(store === path ? ['ready', 'doctor'] : []),
    ]) {
      const { stdout } = await run(`${command} --store ${store} --json`, { input })
      expect(JSON.parse(stdout)).toMatchObject(UNAVAILABLE)
      expect(stdout).toContain(`${path}-`)
    }
  }
  expect(filesBeside(path)).toEqual(before)
})

test('the log of a file that was cut short is kept', async () => {
  const { run, json } = sandbox()
  const path = newPath()
  await run(`add Old --store ${path}`)
  await addAndDie(path, 'Recent')
  fs.truncateSync(path, 100)
  const log = fs.readFileSync(`${path}-wal`)

  expect(await json(`add New --store ${path}`)).toMatchObject(UNAVAILABLE)
  expect(fs.readFileSync(`${path}-wal`).equals(log)).toBe(true)
  expect(fs.statSync(path).size).toBe(100)
})

test('a restore to a link fills the file that it points to', async () => {
  const { run, library } = sandbox()
  const [path, link] = [newPath(), newPath()]
  fs.symlinkSync(path, link)
  await run(`restore - --store ${link}`, { input: await someBackup() })
  expect(await rootTexts(await library(path))).toContain('Restored')
})

test('processes that make one store at the same moment all succeed', async () => {
  const { run, library } = sandbox()
  const path = newPath()
  const names = ['A', 'B', 'C', 'D', 'E', 'F']
  const runs = await Promise.all(names.map((name) => run(`add ${name} --store ${path}`)))
  expect(runs.map(({ code }) => code)).toEqual(names.map(() => 0))
  expect(await rootTexts(await library(path))).toEqual(expect.arrayContaining(names))
})

const LOSSES = [
  ['the file is deleted', (path) => remove(path, '')],
  ['the file is moved', (path) => fs.renameSync(path, `${path}.old`)],
  ['the file is emptied', (path) => fs.truncateSync(path)],
  [
    'the file is replaced',
    (path) => (fs.copyFileSync(path, `${path}.new`), fs.renameSync(`${path}.new`, path)),
  ],
  ['the folder is deleted', (path) => fs.rmSync(dirname(path), { recursive: true })],
  ['the log is deleted', (path) => remove(path, '-wal')],
  ['the index is deleted', (path) => remove(path, '-shm')],
]

async function opened(options) {
  const store = new SqliteStore(options)
  onTestFinished(() => store.close())
  await store.open(SCHEMA)
  return store
}

test.each(LOSSES)('writes and reads are unavailable once %s', async (_, lose) => {
  const path = newPath()
  const workspace = await sandbox().library(path)
  lose(path)
  expect(await refusalOf(addTask(workspace))).toMatchObject(UNAVAILABLE)
  expect(await refusalOf(workspace.call('whoami'))).toMatchObject(UNAVAILABLE)
})

test.each(LOSSES)('a write is not acknowledged if %s during it', async (_, lose) => {
  const path = newPath()
  const store = await opened({ path })
  const write = store.write(async (tx) => {
    await tx.insert(NOTES, [note('a')])
    lose(path)
  })
  await expect(write).rejects.toMatchObject({ kind: 'unavailable' })
})

test("a host's database is unavailable once its file is deleted, and stays open", async () => {
  const database = new Sqlite(newPath())
  onTestFinished(() => void database.close())
  const store = await opened({ database })
  fs.rmSync(database.name)
  await expect(allRows(store, NOTES)).rejects.toMatchObject({ kind: 'unavailable' })
  await expect(seed(store, NOTES, [note('a')])).rejects.toMatchObject({ kind: 'unavailable' })
  expect(database.open).toBe(true)
})

test.each([[['-wal']], [['-shm']], [['-wal', '-shm']]])(
  'what was acknowledged before %j was deleted is kept',
  async (suffixes) => {
    const { run, library } = sandbox()
    const path = newPath()
    const stale = await library(path)
    await addTask(stale, 'Acknowledged')
    remove(path, ...suffixes)
    await refusalOf(addTask(stale, 'Refused'))

    const { stdout } = await run(`backup - --store ${path}`)
    expect(stdout).toContain('Acknowledged')
    expect(stdout).not.toContain('Refused')
  },
)

test('the log of a file that was emptied while open is saved', async () => {
  const path = newPath()
  const stale = await sandbox().library(path)
  const log = fs.readFileSync(`${path}-wal`)
  fs.truncateSync(path)
  await stale.close()
  expect(savedLogs(path)).toEqual([log.toString('base64')])
})

test('a store that is moved over an open one does not get its log, which is saved', async () => {
  const { run, library } = sandbox()
  const [path, other] = [newPath(), newPath()]
  const input = await someBackup()
  await run(`restore - --store ${other}`, { input })
  const stale = await library(path)
  await addTask(stale, 'Stale')
  const log = fs.readFileSync(`${path}-wal`, 'base64')
  fs.renameSync(other, path)
  await stale.close()

  expect((await run(`backup - --store ${path}`)).stdout).toBe(input)
  expect(savedLogs(path)).toEqual([log])
})

test('a log that the store which was moved there has written to is left to it', async () => {
  const { run, library } = sandbox()
  const [path, other] = [newPath(), newPath()]
  for (const store of [path, other]) await run(`add First --store ${store}`)
  const stale = await library(path)
  fs.renameSync(other, path)
  await addAndDie(path, 'Later')
  await stale.close()

  expect((await run(`backup - --store ${path}`)).stdout).toContain('Later')
})

test.each([
  [['', '-wal', '-shm'], 'is killed'],
  [['-wal', '-shm'], 'is killed'],
  [['-wal', '-shm'], 'closes'],
  [['-shm'], 'is killed'],
])(
  'closing after %j was deleted spares the write of a later process that %s',
  async (lost, end) => {
    const { run, json, library } = sandbox()
    const path = newPath()
    await run(`add First --store ${path}`)
    const stale = await library(path)
    await addTask(stale, 'Stale')
    remove(path, ...lost)
    await (end === 'closes' ? run(`add Later --store ${path}`) : addAndDie(path, 'Later'))
    await stale.close()

    expect((await run(`backup - --store ${path}`)).stdout).toContain('Later')
    expect(await json(`doctor --store ${path}`)).toMatchObject({ healthy: true })
  },
)
