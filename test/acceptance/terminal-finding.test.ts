import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { addTask, sandbox } from '../support/program.js'
import { beads } from '../support/tracker-files.js'

test('list, similar and search find a task, and #id names it', async () => {
  const { run, library } = sandbox()
  const workspace = await library()
  const id = await addTask(workspace, 'Fix login crash on Safari', { tags: 'ui', priority: 1 })
  await addTask(workspace, 'Other')
  const line = `[${id}] Fix login crash on Safari`

  expect((await run('list --status ready --priority 1 --since 1h')).stdout).toBe(
    `${line} (ready) P1 #ui\n`,
  )
  expect((await run('list --limit 1')).stdout).toMatch(/See more: pleach list .*--cursor /)
  for (const words of ['similar Safari login page crashes', 'search tag:ui', `search #${id}`])
    expect((await run(words)).stdout).toContain(line)
  for (const words of ['claim', 'log', 'done', 'show'])
    expect((await run([words, `#${id}`])).code, words).toBe(0)
})

test.each([
  ['close 3', 'pleach done ID'],
  ['create Title', 'pleach add "Title"'],
  ['status', 'pleach brief'],
])('pleach %s leads to our word for it', async (words, ours) => {
  expect(await sandbox().run(words)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`Did you mean ${ours}`),
  })
})

test('a tracker that is imported again elsewhere is warned of, first in a dry run', async () => {
  const { run, library, folder } = sandbox()
  const parent = await addTask(await library(), 'Again')
  writeFileSync(join(folder, 'issues.jsonl'), beads({ id: 'a-1' })[0].content)
  await run('import issues.jsonl')

  const stderr = expect.stringContaining('came in before, at the top level')
  const again = `import issues.jsonl --parent ${parent}`
  expect(await run(`${again} --dry-run`)).toMatchObject({
    stdout: 'It would import 1 task, and 0 notes.\n',
    stderr,
  })
  expect(await run(again)).toMatchObject({ stdout: expect.stringContaining('1 item'), stderr })
})
