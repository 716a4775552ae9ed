import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { expect, test } from 'vitest'
import { withoutPassword } from '../../src/adapters/frontends/kit/passwords.js'
import { backupOf } from '../support/full-workspace.js'
import { POSTGRES, tempPostgresUrl } from '../support/postgres.js'
import { addTask, rootTexts, sandbox } from '../support/program.js'
import { testWorkspace } from '../support/workspace.js'

test('a backup is private, and replaces a file only when forced and never a database', async () => {
  const { folder, store, run, json, library } = sandbox()
  expect((await json('backup a')).code).toBe('not_found')
  expect(readdirSync(folder)).toEqual([])

  const workspace = await library()
  await run('backup a')
  expect(statSync(join(folder, 'a')).mode & 0o777).toBe(0o600)
  await addTask(workspace)
  expect((await json('backup a')).code).toBe('conflict')
  expect((await json(`backup ${store} --force`)).code).toBe('conflict')
  await run('backup a --force')
  expect(readFileSync(join(folder, 'a'), 'utf8')).toBe((await run('backup -')).stdout)
  expect(readdirSync(folder).sort()).toEqual(['.pleach', 'a'])
})

test('restore reads UTF-16 with CRLF, and when refused leaves no store', async () => {
  const { folder, run, library } = sandbox()
  const source = await testWorkspace()
  await addTask(source, 'Café 🌱')
  const text = await backupOf(source)
  expect((await run('restore -', { input: text.slice(0, -20) })).code).toBe(2)
  expect(readdirSync(folder)).toEqual([])

  const input = Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le')
  expect((await run('restore -', { input })).code).toBe(0)
  expect(await rootTexts(await library())).toContain('Café 🌱')
})

test('doctor exits with 5 while a problem remains, and purge needs no terminal', async () => {
  const { store, run, library } = sandbox()
  const workspace = await library()
  const topic_id = await addTask(workspace)
  const { id } = await workspace.call('message_post', { topic_id, content: 'Oops' })
  const database = new Sqlite(store)
  const table = database.prepare("SELECT name FROM sqlite_schema WHERE name LIKE '%topic_totals'")
  database.exec(`UPDATE ${String(table.pluck().get())} SET count = 9`).close()

  expect((await run('doctor --json')).code).toBe(5)
  expect((await run('doctor --fix')).code).toBe(0)
  expect((await run(`purge --message ${id}`)).stdout).toContain('1 message')
})

test("a folder store says where it began, and is its agent's in that agent's shell", async () => {
  const { folder, run, json } = sandbox()
  expect((await run('connect claude --store dir:plans')).stderr).toContain(join(folder, 'plans'))
  expect(readFileSync(join(folder, '.mcp.json'), 'utf8')).toContain(`"dir:${folder}/plans"`)
  const { actor } = await json('whoami --store dir:plans', { env: { CLAUDECODE: '1' } })
  expect(actor.name).toBe('claude')
})

test.skipIf(!POSTGRES)('a Postgres password is neither printed nor saved', async () => {
  const { run, json, shell } = sandbox()
  const url = tempPostgresUrl()
  const password = new URL(url).password || 'has none'
  expect((await json(`backup a --store ${url}`)).code).toBe('not_found')

  const runs = [
    await run(['connect', 'claude', '--store', url]),
    await run(['import', '-', '--store', url], { input: '- One' }),
    await run(['doctor', url]),
    await shell('find . ~ -type f -exec cat {} +'),
  ]
  expect(runs[1].stdout).toContain(withoutPassword(url))
  expect(JSON.stringify(runs)).not.toContain(password)
  const { actor } = await json(`whoami --store ${url}`, { env: { CLAUDECODE: '1' } })
  expect(actor.name).toBe('claude')
})

test.each([
  ['postgres://ana:p@ss/w@db:5432/x?schema=a', 'postgres://ana@db:5432/x?schema=a'],
  ['postgresql://db:5432/x?password=pw&user=a@b', 'postgresql://db:5432/x?user=a@b'],
  ['postgres://ana@db:5432/x', 'postgres://ana@db:5432/x'],
  ['dir:a:b@c', 'dir:a:b@c'],
])('%s is shown as %s', (url, shown) => {
  expect(withoutPassword(url)).toBe(shown)
})
