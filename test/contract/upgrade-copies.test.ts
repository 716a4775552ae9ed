import { execFileSync } from 'node:child_process'
import { chmodSync, mkdirSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { describe, expect, onTestFinished, test } from 'vitest'
import { FilesystemStore } from '../../src/adapters/stores/filesystem/index.js'
import { keepOutOfGit } from '../../src/adapters/stores/location/default-store.js'
import { PostgresStore } from '../../src/adapters/stores/postgres/index.js'
import { SqliteStore } from '../../src/adapters/stores/sqlite/index.js'
import { openStore } from '../../src/domain/core/migrations/open-store.js'
import { memoryDisk } from '../support/folder-store.js'
import {
  beds,
  fillOldStore,
  FIRST,
  NEW_ROWS,
  newRowsIn,
  OLD_ROWS,
  oldRowsIn,
  SECOND,
} from '../support/garden-formats.js'
import { POSTGRES, tempPostgresUrl } from '../support/postgres.js'
import { tempFolder } from '../support/workspace.js'

const NOT_UPGRADED = 'The store has format 1, and could not be upgraded'

async function oldFile(folder = tempFolder()) {
  const path = join(folder, 'pleach.db')
  await fillOldStore(new SqliteStore({ path }))
  return path
}

function database(path, options = {}) {
  const opened = new Sqlite(path, options)
  onTestFinished(() => void opened.close())
  return opened
}

describe.each([
  ['SQLite', (path) => new SqliteStore({ path }), '.format-1'],
  ['folder', (path) => new FilesystemStore({ path }), '/format-1'],
])('%s', (_, storeAt, suffix) => {
  test('the copy has the last write of a process that is still open, which is then refused', async () => {
    const path = join(tempFolder(), 'store')
    await fillOldStore(storeAt(path))
    const old = storeAt(path)
    onTestFinished(() => old.close())
    await old.open(FIRST)
    const addBed = () => old.write((tx) => beds.insert(tx, [{ name: 'south' }]))
    await addBed()

    const reports = []
    await newRowsIn(storeAt(path), (report) => reports.push(report))
    await newRowsIn(storeAt(path), (report) => reports.push(report))

    expect(reports).toEqual([{ from: 1, to: 2, copy: path + suffix }])
    expect(await oldRowsIn(storeAt(path + suffix))).toEqual({
      ...OLD_ROWS,
      beds: [...OLD_ROWS.beds, { id: 2, name: 'south' }],
    })
    await expect(addBed()).rejects.toMatchObject({ kind: 'newer' })
    await expect(old.read((tx) => beds.get(tx, [1]))).rejects.toMatchObject({ kind: 'newer' })
  })

  test("the copy can take the store's place, and be upgraded again", async () => {
    const path = join(tempFolder(), 'store')
    await fillOldStore(storeAt(path))
    await newRowsIn(storeAt(path))

    renameSync(path + suffix, `${path}.back`)
    rmSync(path, { recursive: true })
    renameSync(`${path}.back`, path)
    expect(await oldRowsIn(storeAt(path))).toEqual(OLD_ROWS)
    expect(await newRowsIn(storeAt(path))).toEqual(NEW_ROWS)
  })
})

test('the copy of a SQLite file is as private as the file, and git ignores it', async () => {
  const project = tempFolder()
  const git = (...args) => execFileSync('git', args, { cwd: project, encoding: 'utf8' })
  const path = await oldFile(join(project, '.pleach'))
  keepOutOfGit(path)
  chmodSync(path, 0o600)
  await newRowsIn(new SqliteStore({ path }))

  git('init', '--quiet')
  expect(git('status', '--porcelain', '-uall')).toBe('?? .pleach/.gitignore\n')
  expect(statSync(`${path}.format-1`).mode).toBe(statSync(path).mode)
})

test('a SQLite file whose copy cannot be made is not upgraded', async () => {
  const folder = tempFolder()
  const path = await oldFile(folder)
  mkdirSync(`${path}.format-1`)

  await expect(newRowsIn(new SqliteStore({ path }))).rejects.toThrow(NOT_UPGRADED)
  expect(await oldRowsIn(new SqliteStore({ path }))).toEqual(OLD_ROWS)
  expect(readdirSync(folder)).toEqual(['pleach.db', 'pleach.db.format-1'])
})

test.each([
  ['full', {}, 'max_page_count = 1', 'the disk is full'],
  ['read-only', { readonly: true }, 'cache_size', 'it may not be written'],
])('a %s SQLite database says why it is not upgraded', async (_, options, pragma, cause) => {
  const path = await oldFile()
  const hosts = database(path, options)
  hosts.pragma(pragma)

  const upgrade = newRowsIn(new SqliteStore({ database: hosts }))
  await expect(upgrade).rejects.toThrow(new RegExp(`^${NOT_UPGRADED}.*${cause}`))
  expect(await oldRowsIn(new SqliteStore({ path }))).toEqual(OLD_ROWS)
})

test.each([
  ['ENOSPC', /format-1.*journal/, 'the disk is full'],
  ['EROFS', /./, 'read-only disk'],
])('a folder that meets %s says why, and keeps no part of a copy', async (code, where, cause) => {
  const disk = memoryDisk()
  const storeOn = (fs) => new FilesystemStore({ path: '/store', fs })
  await fillOldStore(storeOn(disk.fs))
  const files = () => Object.entries(disk.files()).filter(([, content]) => content !== null)
  const before = files()
  const openSync = (path, flags) => {
    if (flags !== 'r' && where.test(path)) throw Object.assign(new Error(code), { code })
    return disk.fs.openSync(path, flags)
  }

  const upgrade = newRowsIn(storeOn({ ...disk.fs, openSync }))
  await expect(upgrade).rejects.toThrow(new RegExp(`^${NOT_UPGRADED}.*${cause}`))
  expect(files()).toEqual(before)
})

test.skipIf(!POSTGRES)('Postgres with migrate off is not upgraded, and says so', async () => {
  const url = tempPostgresUrl()
  await fillOldStore(new PostgresStore({ url }))

  const upgrade = newRowsIn(new PostgresStore({ url, migrate: false }))
  await expect(upgrade).rejects.toThrow(new RegExp(`^${NOT_UPGRADED}.*migrate is off`))
  expect(await oldRowsIn(new PostgresStore({ url }))).toEqual(OLD_ROWS)

  await newRowsIn(new PostgresStore({ url }))
  expect(await newRowsIn(new PostgresStore({ url, migrate: false }))).toEqual(NEW_ROWS)
})

describe('a SQLite store that had format 1', () => {
  test.each([
    "INSERT INTO pleach_beds (name) VALUES ('south')",
    "UPDATE pleach_beds SET name = 'south'",
    'DELETE FROM pleach_beds',
  ])('refuses %s from another connection, unless that takes the permit', async (statement) => {
    const path = await oldFile()
    const other = database(path)
    const prepared = other.prepare(statement)
    const store = await openStore(new SqliteStore({ path }), SECOND)
    onTestFinished(() => store.close())
    await store.write((tx) => beds.update(tx, [{ id: 1, name: 'west' }]))

    expect(() => prepared.run()).toThrow('Upgrade pleach')
    other.exec('BEGIN; INSERT INTO pleach__permit VALUES (1)')
    expect(prepared.run().changes).toBe(1)
  })

  test("leaves a host's own tables free to be written and altered, and makes no copy", async () => {
    const folder = tempFolder()
    const hosts = database(await oldFile(folder)).exec('CREATE TABLE orders (item)')
    expect(await newRowsIn(new SqliteStore({ database: hosts }))).toEqual(NEW_ROWS)

    hosts.exec('INSERT INTO orders VALUES (1); ALTER TABLE orders RENAME item TO thing; VACUUM')
    expect(hosts.prepare('SELECT * FROM orders').all()).toEqual([{ thing: 1 }])
    expect(readdirSync(folder).filter((name) => name.includes('format'))).toEqual([])
  })
})
