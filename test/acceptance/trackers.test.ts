import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { sandbox } from '../support/program.js'
import { backlogTask, beads, taskMaster } from '../support/tracker-files.js'

test('import knows each tracker by its folder or its content, and asks which of several', async () => {
  const { folder, run } = sandbox()
  const save = (path, content) => {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), content)
  }
  const [issues] = beads({ id: 'gd-1', title: 'Café' })
  const task = backlogTask('tasks', 'task-1', 'Weed')

  save('.beads/issues.jsonl', Buffer.from(`\ufeff${issues.content}`, 'utf16le'))
  expect((await run('import .')).stdout).toMatch(/Café\n\nImported 1 item .* from Beads/)
  expect((await run('import -', { input: issues.content })).stdout).toContain('earlier import: 1')

  save('.taskmaster/tasks/tasks.json', taskMaster({ tasks: [{ id: 1, title: 'Dig' }] })[0].content)
  save(task.path, task.content)
  expect((await run('import .')).stderr).toContain('holds several trackers')
  expect((await run('import .taskmaster')).stdout).toMatch(/Dig\n\n.* from Task Master/)
  expect((await run('import backlog')).stdout).toMatch(/Weed\n\n.* from Backlog\.md/)
})
