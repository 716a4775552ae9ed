import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { titleOf } from '../plans.js'
import { NEW_TITLE, type Peer } from './rival.js'

export const taskMaster: Peer = {
  name: 'task-master-ai',
  version: '0.43.1',
  seed(root, project, size) {
    const home = join(project, '.taskmaster')
    const tasks = Array.from({ length: size }, (_, at) => taskOf(at + 1))
    mkdirSync(join(home, 'tasks'), { recursive: true })
    writeFileSync(
      join(home, 'tasks', 'tasks.json'),
      JSON.stringify({ master: { tasks, metadata: {} } }, null, 2),
    )
    writeFileSync(
      join(home, 'config.json'),
      JSON.stringify({ global: { anonymousTelemetry: false } }),
    )
    // Its server reads that setting beside the nearest package.json, wherever it was started.
    writeFileSync(join(project, 'package.json'), '{}')

    // `add_task` is not among its default tools.
    const env = { HOME: project, TASKMASTER_SKIP_AUTO_UPDATE: '1', TASK_MASTER_TOOLS: 'standard' }
    const launch = { command: process.execPath, cwd: project, env }
    const call = (name: string, args: object, expect: string) => ({
      name,
      arguments: { projectRoot: project, ...args },
      expect,
    })
    return {
      server: { ...launch, args: [join(root, 'dist', 'mcp-server.js')] },
      ready: { ...launch, args: [join(root, 'dist', 'task-master.js'), 'next'], expect: 'Handle' },
      rounds: 25,
      calls: {
        'Get one': (task) => call('get_task', { id: String(task) }, titleOf(task)),
        Ready: () => call('next_task', {}, titleOf(1)),
        // With a title and a description, it asks no model.
        Create: () =>
          call('add_task', { title: NEW_TITLE, description: NEW_TITLE }, 'Successfully added'),
      },
    }
  },
}

function taskOf(id: number): object {
  return {
    id,
    title: titleOf(id),
    description: titleOf(id),
    status: 'pending',
    priority: 'medium',
    dependencies: [],
    subtasks: [],
  }
}
