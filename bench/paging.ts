import Sqlite from 'better-sqlite3'
import * as z from 'zod'
import { defineCommand, openWorkspace, type Workspace } from '../src/composition/index.js'
import type { PageTopic } from '../src/domain/index.js'
import { postMany } from './bulk-posts.js'
import { interleave, type Row, rowOf, unmeasured } from './measure.js'
import { benchPostgres, newSqlitePath, NO_POSTGRES } from './stores.js'

const PAGE = 50
const BULK = 20_000

const seed = defineCommand({
  name: 'seed',
  description: 'Post many messages at once.',
  input: { topic_id: z.int(), count: z.int() },
  kind: 'write',
  run: ({ topic_id, count }, scope) =>
    postMany(scope, count, (at) => ({
      topic_id,
      content: `Step ${at} is done, and the tests pass. Next I will look at the "flaky" one in the importer.`,
    })),
})

interface Seeded {
  readonly workspace: Workspace
  readonly topicId: number
}

export async function* pagingRows(): AsyncGenerator<Row> {
  const path = newSqlitePath()
  const large = await seeded(path, 1_000_000)
  const small = await seeded(newSqlitePath(), 1_000)
  yield* depthRows('SQLite', large, small)
  yield await bareDriverRow(path, large)
  yield await fragmentsRow(small)
  await Promise.all([large.workspace.close(), small.workspace.close()])
  yield* postgresPagingRows()
}

async function* postgresPagingRows(): AsyncGenerator<Row> {
  const server = await benchPostgres()
  if (!server) {
    yield unmeasured('Paging', 'Newest and deepest page, Postgres', NO_POSTGRES, { atMost: 1.5 })
    return
  }
  try {
    const large = await seeded(server.newUrl(), 1_000_000)
    const small = await seeded(server.newUrl(), 1_000)
    yield* depthRows('Postgres', large, small)
    await Promise.all([large.workspace.close(), small.workspace.close()])
  } finally {
    await server.remove()
  }
}

export async function seeded(store: string, count: number): Promise<Seeded> {
  const workspace = await openWorkspace({ store, commands: [seed] })
  const { id } = await workspace.call('creative_create_service', { description: 'Talk' })
  for (let done = 0; done < count; done += BULK) {
    await workspace.call('seed', { topic_id: id, count: Math.min(BULK, count - done) })
  }
  return { workspace, topicId: id }
}

async function read({ workspace, topicId }: Seeded, args: object = {}): Promise<PageTopic> {
  const { topics } = await workspace.call('topic_messages', {
    topic_ids: topicId,
    format: 'json',
    ...args,
  })
  const [topic] = topics
  if (!topic || 'error' in topic || topic.returned_count === 0) throw new Error('The page is empty')
  return topic
}

async function* depthRows(engine: string, large: Seeded, small: Seeded): AsyncGenerator<Row> {
  const sizes = `1,000,000 against 1,000 messages, ${engine}`
  yield rowOf(
    'Paging',
    `Newest page, ${sizes}`,
    await interleave(
      () => read(large),
      () => read(small),
      500,
    ),
    1.5,
  )

  const deepest = async (side: Seeded) => {
    const { total_count } = await read(side)
    const { next_cursor: cursor } = await read(side, { offset: total_count - 2 * PAGE })
    return () => read(side, { cursor })
  }
  yield rowOf(
    'Paging',
    `Deepest page, ${sizes}`,
    await interleave(await deepest(large), await deepest(small), 500),
    1.5,
  )
}

async function bareDriverRow(path: string, side: Seeded): Promise<Row> {
  const database = new Sqlite(path, { readonly: true })
  const select = database.prepare(
    `SELECT * FROM pleach_messages WHERE topic_id = ? AND kind = 0 ORDER BY id DESC LIMIT ${PAGE}`,
  )
  const timings = await interleave(
    async () => JSON.stringify(await read(side)),
    () => JSON.stringify(select.all(side.topicId)),
    1000,
  )
  database.close()
  return rowOf('Paging', 'A page through the library, against the bare driver', timings, 3)
}

async function fragmentsRow({ workspace }: Seeded): Promise<Row> {
  const reader = async (length: number) => {
    const { id } = await workspace.call('creative_create_service', { description: 'Long' })
    await workspace.call('topic_message_create', {
      topic_id: id,
      content: 'A "line".\n'.repeat(length / 10),
    })
    return async () => {
      let args = {}
      for (let more = true; more;) {
        const page = await read({ workspace, topicId: id }, args)
        args = { cursor: page.next_cursor, content_offset: page.next_content_offset }
        more = page.has_more
      }
    }
  }
  const timings = await interleave(await reader(1_000_000), await reader(100_000), 15)
  return rowOf(
    'Paging',
    'One message in fragments, 1,000,000 against 100,000 characters',
    timings,
    15,
  )
}
