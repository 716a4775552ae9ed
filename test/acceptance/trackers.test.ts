import { mkdirSync, utimesSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { sandbox } from '../support/program.js'
import { backlogTask, beads, taskMaster } from '../support/tracker-files.js'

function project() {
  const { folder, run } = sandbox()
  const save = (path, content) => {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), content)
  }
  return { folder, run, save }
}

test('import knows each tracker by its folder or its content, and asks which of several', async () => {
  const { run, save } = project()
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

test('import names bd export when the issues of Beads are missing or older than its database', async () => {
  const { folder, run, save } = project()
  save('.beads/embeddeddolt/gd/.dolt/noms/manifest', '')
  for (const path of ['.', '.beads', '.beads/issues.jsonl'])
    expect((await run(`import ${path}`)).stderr).toContain('bd export -o .beads/issues.jsonl')

  save('.beads/issues.jsonl', beads({ id: 'gd-1' })[0].content)
  expect((await run('import .')).stderr).not.toContain('older')
  utimesSync(join(folder, '.beads/issues.jsonl'), 1000, 1000)
  expect((await run('import .')).stderr).toMatch(/Warning: .* is older than the Beads database/)
  expect(JSON.parse((await run('import . --json')).stdout).warnings).toHaveLength(1)
})

test("import finds Backlog.md's settings at the root, from the project or from the folder", async () => {
  const { run, save } = project()
  save('backlog.config.yml', 'statuses: [Idea, Shipped]\r\nbacklog_directory: docs/plan\r\n')
  expect((await run('import .')).stderr).toContain('Check its backlog_directory')

  save('docs/plan/tasks/a.md', backlogTask('tasks', 'task-1', 'Cart', 'status: Shipped').content)
  for (const path of ['.', 'docs/plan', 'backlog.config.yml'])
    expect((await run(`import ${path} --store memory:`)).stdout).toMatch(/^✓ \[3\] Cart/)
  expect((await run('import . --in-order')).stderr).toContain('--in-order is for Markdown plans')
})

test('import shows what is blocked or held, and what it could not map', async () => {
  const input = '- [ ] T1 Dig\n- [ ] T2 Sow (depends on T9)\n- [~] T3 Reap'
  const { stdout } = await project().run('import - --in-order', { input })
  expect(stdout).toContain('T2 Sow (depends on T9)  blocked by 3\n')
  expect(stdout).toContain('T3 Reap  on hold: "marked [~] in the plan"  blocked by 4\n')
  expect(stdout).toContain('lead nowhere, kept as text: 1\n  - line 2: T9\n')
})
