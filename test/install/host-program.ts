// A user's program. It is copied into a project that has installed pleach, compiled and run there.
import {
  type Caller,
  defineCommand,
  openWorkspace,
  PleachError,
  type Store,
  type Workspace,
} from 'pleach'
import { type Client, createClient } from 'pleach/client'
import { jaccard2Gram } from 'pleach/domain'
import { FilesystemStore } from 'pleach/filesystem'
import { createHttpHandler, type Door, type DoorOptions } from 'pleach/http'
import { createMcpServer, mcpServerFactory } from 'pleach/mcp'
import { MemoryStore } from 'pleach/memory'
import { PostgresStore } from 'pleach/postgres'
import { SqliteStore } from 'pleach/sqlite'
import * as z from 'zod'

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
await (await mcpServerFactory(caller)({ era: 'modern' })).close()
// The first release's names for the handler and its options.
const options: DoorOptions = { workspace, allowedHosts: ['pleach.example'] }
const handler: Door = createHttpHandler(options)
const script = await handler(new Request('http://localhost/console/app.js'), {
  address: '127.0.0.1',
})
const { token } = await workspace.call('token_create', { for: 'reviewer', scope: 'read' })
const client = createClient({
  url: 'http://localhost',
  token,
  fetch: (url, init) => handler(new Request(url, init)),
})
const { actor: remote } = await client.call('whoami')
const { value: event } = await client.events({ after: 0, under: id }).next()
await workspace.close()

console.log(
  JSON.stringify({
    page,
    code: refusal instanceof PleachError && refusal.code,
    run,
    console: script.status,
    client: { actor: remote.name, event: event?.type },
    stores: stores.map(({ name }) => name),
    likeness: jaccard2Gram('hedge', 'hedge'),
  }),
)

// The rest is only compiled.

type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false

/** `typeOf(value).is<T>(true)` compiles only if the type is exactly `T`, so never for `any`. */
declare function typeOf<Actual>(value: Actual): { is<Expected>(same: Same<Actual, Expected>): void }

export function firstReleaseNamesKeepTheirTypes(): void {
  typeOf(handler).is<
    (request: Request, client?: { readonly address?: string }) => Promise<Response>
  >(true)
  typeOf(options.basePath).is<string | undefined>(true)
}

/** One command of each module that has any. */
export async function answersAreTypedByName({ call }: Workspace): Promise<void> {
  const creative = await call('creative_create_service', { description: 'Ship' })
  typeOf(creative.id).is<number>(true)

  const topic = await call('topic_create', { creative_id: 1 })
  typeOf(topic.id).is<number>(true)

  const turn = await call('task_next')
  typeOf(turn.task_id).is<number | null>(true)

  const approval = await call('approval_status', { id: 1 })
  typeOf(approval.id).is<number>(true)

  const { actor } = await call('whoami')
  typeOf(actor.name).is<string>(true)

  const { skills } = await call('skill_list')
  typeOf(skills.map(({ name }) => name)).is<string[]>(true)

  const started = await call('run', { script: 'double' })
  typeOf(started.run).is<number>(true)

  const { problems } = await call('doctor')
  typeOf(problems.map(({ table }) => table)).is<string[]>(true)

  // @ts-expect-error -- its answer may be that of any tool, so its arguments are checked here
  await call('meta_tool', { action: 'guess' })
  await call('meta_tool', { action: 'list' })

  // @ts-expect-error -- no command has this name
  await call('topic_craete', { creative_id: 1 })
}

export async function theClientIsTypedByName({ call, events }: Client): Promise<void> {
  typeOf((await call('topic_create', { creative_id: 1 })).id).is<number>(true)
  for await (const { seq } of events()) typeOf(seq).is<number>(true)
  // @ts-expect-error -- no command has this name
  await call('topic_craete', { creative_id: 1 })
}

export async function ownCommandsAreTypedByName(): Promise<void> {
  const fileBug = defineCommand({
    name: 'bug_file',
    description: 'File a bug.',
    input: { title: z.string() },
    kind: 'write',
    run: async ({ title }, scope) => ({ id: title.length, by: scope.actor.name }),
  })
  const { call } = await openWorkspace({ store: 'memory:', commands: [fileBug] })

  typeOf(await call('bug_file', { title: 'Crash' })).is<{ id: number; by: string }>(true)
  // @ts-expect-error -- a title is text
  await call('bug_file', { title: 7 })
}
