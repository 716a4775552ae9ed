import { join } from 'node:path'
import { MemoryStore } from '../../src/adapters/stores/memory/index.js'
import { SqliteStore } from '../../src/adapters/stores/sqlite/index.js'
import { topicTeam } from './topic-team.js'
import { tempFolder } from './workspace.js'

async function teamOn(store) {
  const team = await topicTeam({ store })
  Object.assign(team.owner, { store })
  return team
}

/** For `describe.each`: the name of a store, and how to start a team on a new one. */
export const TEAM_ON_EACH_STORE = [
  ['memory', () => teamOn(new MemoryStore())],
  ['SQLite', () => teamOn(new SqliteStore({ path: join(tempFolder(), 'store.db') }))],
] as const
