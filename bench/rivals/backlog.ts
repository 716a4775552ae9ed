import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { titleOf, wordOf } from '../plans.js'
import { NEW_TITLE, type Peer } from './rival.js'

const CONFIG = `project_name: "Bench"
default_status: "To Do"
statuses: ["To Do", "In Progress", "Done"]
task_prefix: "task"
remote_operations: false
check_active_branches: false
auto_commit: false
`

export const backlog: Peer = {
  name: 'backlog.md',
  version: '1.52.0',
  seed(root, project, size) {
    const tasks = join(project, 'backlog', 'tasks')
    mkdirSync(tasks, { recursive: true })
    writeFileSync(join(project, 'backlog', 'config.yml'), CONFIG)
    for (let task = 1; task <= size; task++)
      writeFileSync(join(tasks, `task-${task} - Task.md`), fileOf(task))

    // The binary itself, which spares it the Node process that its package starts it from.
    const command = join(`${root}-${process.platform}-${process.arch}`, 'backlog')
    const launch = { command, cwd: project, env: { HOME: project } }
    return {
      server: { ...launch, args: ['mcp', 'start'] },
      ready: { ...launch, args: ['task', 'list', '--ready', '--plain'], expect: titleOf(1) },
      rounds: 3,
      calls: {
        'Get one': (task) => ({
          name: 'task_view',
          arguments: { id: `TASK-${task}` },
          expect: titleOf(task),
        }),
        Search: (task) => ({
          name: 'task_search',
          arguments: { query: wordOf(task) },
          expect: titleOf(task),
        }),
        Ready: () => ({
          name: 'task_list',
          arguments: { ready: true, limit: 1 },
          expect: titleOf(1),
        }),
        Create: () => ({ name: 'task_create', arguments: { title: NEW_TITLE }, expect: NEW_TITLE }),
      },
    }
  },
}

function fileOf(task: number): string {
  return `---
id: TASK-${task}
title: ${titleOf(task)}
status: To Do
assignee: []
created_date: '2026-01-01 09:00'
labels: []
dependencies: []
---
`
}
