import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { titleOf, wordOf } from '../plans.js'
import { NEW_TITLE, type Peer } from './rival.js'

export const serverMemory: Peer = {
  name: '@modelcontextprotocol/server-memory',
  version: '2026.8.31',
  seed(root, project, size) {
    const file = join(project, 'memory.jsonl')
    const lines = Array.from({ length: size }, (_, at) =>
      JSON.stringify({ type: 'entity', ...entityOf(`task-${at + 1}`, titleOf(at + 1)) }),
    )
    writeFileSync(file, lines.join('\n'))

    return {
      server: {
        command: process.execPath,
        args: [join(root, 'dist', 'index.js')],
        cwd: project,
        env: { HOME: project, MEMORY_FILE_PATH: file },
      },
      rounds: 25,
      calls: {
        'Get one': (task) => ({
          name: 'open_nodes',
          arguments: { names: [`task-${task}`] },
          expect: titleOf(task),
        }),
        Search: (task) => ({
          name: 'search_nodes',
          arguments: { query: wordOf(task) },
          expect: titleOf(task),
        }),
        Create: (task) => ({
          name: 'create_entities',
          arguments: { entities: [entityOf(`new-${task}`, NEW_TITLE)] },
          expect: NEW_TITLE,
        }),
      },
    }
  },
}

function entityOf(name: string, title: string): object {
  return { name, entityType: 'task', observations: [title] }
}
