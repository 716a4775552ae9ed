import assert from 'node:assert/strict'
import { SqliteStore } from '../src/adapters/stores/sqlite/index.js'
import type { Workspace } from '../src/composition/index.js'
import { eventLog, lastSeq } from '../src/domain/core/index.js'
import { interleave, type Row, rowOf, unmeasured, type Work } from './measure.js'
import { HAS_RELEASE_1, type Library, NO_RELEASE_1, release1 } from './release-1.js'
import { newSqlitePath } from './stores.js'

const ROUNDS = 1000
const PAGE = 100
const TASKS = 1000
const BUILT = new URL('../dist/composition/index.js', import.meta.url)
const PLAN = `# Plan\n${'- [ ] A task\n'.repeat(TASKS)}`

export async function* eventRows(): AsyncGenerator<Row> {
  const today: Library = await import(BUILT.href)
  yield* writeRows(today)

  const [large, small] = [await logOf(today, 1_000_000), await logOf(today, 1_000)]
  const timings = await interleave(large.readPage, small.readPage, ROUNDS / 5)
  yield rowOf('Events', `Reading ${PAGE} events, 1,000,000 against 1,000`, timings, 1.5)
  await Promise.all([large.workspace.close(), small.workspace.close()])
}

async function* writeRows(today: Library): AsyncGenerator<Row> {
  if (!HAS_RELEASE_1)
    return yield unmeasured('Events', 'A write, against release 1', NO_RELEASE_1, { atMost: 1.3 })

  const { library: first } = await release1()
  const [now, then] = [await writesOf(today), await writesOf(first)]
  for (const [name, work] of Object.entries(now.calls)) {
    const timings = await interleave(work, then.calls[name] ?? work, ROUNDS)
    yield rowOf('Events', `${name} with its events, against release 1`, timings, 1.3)
  }
  await Promise.all([now.workspace.close(), then.workspace.close()])
}

async function writesOf(
  library: Library,
): Promise<{ workspace: Workspace; calls: Record<string, Work> }> {
  const workspace = await library.openWorkspace({ store: newSqlitePath() })
  const { id } = await workspace.call('creative_create_service', { description: 'Project' })
  await workspace.call('creative_import_service', { parent_id: id, markdown: PLAN })

  const created: number[] = []
  const calls: Record<string, Work> = {
    async Create() {
      const args = { description: 'One more task', parent_id: id }
      created.push((await workspace.call('creative_create_service', args)).id)
    },
    Complete: (round) =>
      workspace.call('creative_update_service', { id: created[round] ?? 0, progress: 1 }),
    Post: () => workspace.call('topic_message_create', { topic_id: id, content: 'Going well' }),
  }
  return { workspace, calls }
}

/** The log is filled directly, with events that name real tasks, since each has its access checked. */
async function logOf(
  library: Library,
  size: number,
): Promise<{ workspace: Workspace; readPage: Work }> {
  const store = new SqliteStore({ path: newSqlitePath() })
  const workspace = await library.openWorkspace({ store })
  const { id } = await workspace.call('creative_create_service', { description: 'Project' })
  await workspace.call('creative_import_service', { parent_id: id, markdown: PLAN })
  await workspace.call('event_list')

  const event = { at: Date.now(), actor_id: 1, source: 'creatives', type: 'creative.updated' }
  const start = await store.write(async (tx) => {
    const last = await lastSeq(tx)
    const rows = Array.from({ length: size }, (_, at) => ({
      ...event,
      id: last + 1 + at,
      ids: [id + 1 + (at % TASKS)],
      fields: ['progress'],
      former: [],
    }))
    await eventLog.insert(tx, rows)
    return last
  })

  async function readPage(round: number): Promise<void> {
    const after = start + ((round * 7919) % (size - PAGE))
    assert.equal((await workspace.call('event_list', { after, limit: PAGE })).events.length, PAGE)
  }
  return { workspace, readPage }
}
