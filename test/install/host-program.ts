// A user's program. It is copied into a project that has installed pleach, compiled and run there.
import { type Caller, openWorkspace, PleachError, type Store } from 'pleach'
import { jaccard2Gram } from 'pleach/domain'
import { FilesystemStore } from 'pleach/filesystem'
import { createHttpHandler } from 'pleach/http'
import { createMcpServer } from 'pleach/mcp'
import { MemoryStore } from 'pleach/memory'
import { PostgresStore } from 'pleach/postgres'
import { SqliteStore } from 'pleach/sqlite'

const stores: (new (...args: never[]) => Store)[] = [FilesystemStore, MemoryStore, PostgresStore]
const workspace = await openWorkspace({ store: new SqliteStore({ path: 'program.db' }) })

const { id } = await workspace.call('creative_create_service', { description: 'Ship' })
await workspace.call('creative_import_service', { parent_id: id, markdown: '- [ ] Pack' })
await workspace.call('actor_add', { name: 'reviewer', kind: 'agent' })
await workspace
  .as('reviewer')
  .call('topic_message_create', { topic_id: id, content: 'Looks good.' })
const page: string = await workspace.call('topic_messages', { topic_ids: [id], max_chars: 2000 })

// @ts-expect-error -- the types know that a message needs its content
const refused = workspace.call('topic_message_create', { topic_id: id })
const refusal = await refused.catch((error: unknown) => error)

const content = 'export default async (input: { n: number }) => input.n * 2'
await workspace.call('apply', { files: [{ path: 'scripts/double.ts', content }] })
const run = await workspace.call('run', { script: 'double', input: { n: 21 }, wait: '60s' })

const caller: Caller = workspace
await createMcpServer(caller).close()
const script = await createHttpHandler({ workspace })(
  new Request('http://localhost/console/app.js'),
)
await workspace.close()

console.log(
  JSON.stringify({
    page,
    code: refusal instanceof PleachError && refusal.code,
    run,
    console: script.status,
    stores: stores.map(({ name }) => name),
    likeness: jaccard2Gram('hedge', 'hedge'),
  }),
)
