import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { SqliteStore } from '../../src/adapters/stores/sqlite/index.js'
import { addTask, sandbox } from '../support/program.js'
import { dump } from '../support/workspace.js'

const TOPICS_21 = Array.from({ length: 21 }, (_, at) => at + 1).join(',')
const LAST_FAILS =
  '{"operations":[{"action":"create","description":"New"},{"action":"delete","id":99}]}'

// Creative 4 lies under Creative 3.
test.each([
  ['an unknown flag', 'add New --parnt-id 3', 2, /"parnt-id".*parent-id/],
  [
    'an unknown key',
    'tool run creative_update_service {"id":4,"progress":1,"dryRun":true}',
    2,
    /"dryRun".*takes/,
  ],
  ['an unknown command', 'impart plan.md', 2, /Did you mean import\?/],
  ['a wrong type', 'edit 12abc New', 2, /id.*12abc/],
  ['arguments that are no JSON', 'tool run topic_list {id:3}', 2, /one JSON object/],
  ['an empty actor', 'add New --as=', 2, /--as is empty/],
  ['an id left out', 'done', 2, /ID… is missing/],
  ['a Creative that does not exist', 'done 4 99', 3, /Creative 99/],
  ['a topic that does not exist', 'read 99', 3, /topic 99/],
  ['a file that does not exist', 'import plan.md', 3, /plan\.md: there is no such file/],
  ['a damaged cursor', 'read 3 --cursor 17:x', 2, /cursor is damaged/],
  ['a cycle', 'edit 3 --parent 4', 5, /Creative 3/],
  ['a list of 21 topics', `read ${TOPICS_21}`, 7, /20/],
  ['a batch whose last operation fails', `creative_batch_service ${LAST_FAILS}`, 3, /99/],
])('%s is refused with its exit code and changes nothing', async (_, line, code, cause) => {
  const box = sandbox()
  const store = new SqliteStore({ path: box.store })
  const workspace = await box.library(store)
  await addTask(workspace, 'Child', { parent_id: await addTask(workspace) })
  const before = await dump(store)

  const result = await box.run(line)
  expect(result).toMatchObject({ code, stdout: '', stderr: expect.stringMatching(cause) })
  expect(result.stderr).toMatch(/^pleach: /)
  expect(result.stderr).not.toMatch(/^\s+at /m)
  expect(await dump(store)).toEqual(before)
})

test('a file that is no database is refused and left as it was', async () => {
  const { folder, run } = sandbox()
  writeFileSync(join(folder, 'notes.txt'), 'Buy milk')

  const result = await run('add New --store notes.txt')
  expect(result).toMatchObject({ code: 9, stderr: expect.stringContaining('not a pleach store') })
  expect(readFileSync(join(folder, 'notes.txt'), 'utf8')).toBe('Buy milk')
  expect(readdirSync(folder)).toEqual(['notes.txt'])
})

test.each([
  ['done 99', 'not_found', 3],
  ['tree --bogus', 'invalid', 2],
  ['tree --as nobody', 'unauthenticated', 4],
])('with --json, the refusal of "%s" is JSON on standard output', async (line, code, exit_code) => {
  const result = await sandbox().run(`${line} --json`)
  expect(result).toMatchObject({ code: exit_code, stderr: '' })
  expect(JSON.parse(result.stdout)).toMatchObject({ code, exit_code, error: expect.any(String) })
})

test('the terminal names the flag that is the way out of a refusal', async () => {
  const { run } = sandbox()
  await run('add Plan')
  await run('backup plan.jsonl')

  expect((await run('restore plan.jsonl')).stderr).toContain('Choose the store with --store URL.')
  for (const line of ['task_next', 'tool run task_next', 'work --as owner --drain -- cat'])
    expect((await run(line)).stderr).toContain('To act as an agent, add --as NAME.')
})
