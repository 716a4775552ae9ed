// What a host could write when `scope.call` took any text and gave `unknown`. It still compiles.
import type { Container, ServiceIdentifier } from 'inversify'
import {
  type CallOptions,
  defineCommand,
  type OutsideScope,
  type Scope,
  TOKENS,
  type Workspace,
} from 'pleach'
import * as z from 'zod'

export async function calls(scope: Scope, sent: unknown, record: Record<string, unknown>) {
  await scope.call('my_own_command', { any: 'thing' })
  await scope.call('ticket')
  await scope.call('creative_create', sent)
  await scope.call('creative_create_service', sent)
  await scope.call('creative_create_service', record)
  await scope.call('creative_create_service', JSON.parse('{}'))
  await scope.call('whoami', undefined)
  await scope.call(sent ? 'my_own_command' : 'my_other_command', {})
  await scope.call(sent ? 'creative_complete' : 'my_own_command', { ids: 1 })
  await scope.call(sent ? 'task_list' : 'actor_list')
}

export async function choices(scope: Scope, level: string, format: string, kind?: string) {
  await scope.call('creative_share', { id: 1, actor: 'ann', level })
  const person = { name: 'ann', kind: 'person' }
  const { id } = (await scope.call('actor_add', person)) as { id: number }
  await scope.call('actor_add', { name: 'bot', kind: 'agent', access: kind })
  const operations = [{ action: 'create', description: 'Ship' }]
  await scope.call('creative_batch_service', { operations })
  return (await scope.call('topic_messages', { topic_ids: id, format })) as { topics: unknown[] }
}

export async function casts(scope: Scope) {
  const args = { description: 'Ship' }
  const { id } = (await scope.call('creative_create_service', args)) as { id: number }
  const parsed = z.object({ id: z.int() }).parse(await scope.call('creative_create_service', args))
  const ready = (await scope.call('creative_ready')) as { creatives: { id: number }[] }
  const record = (await scope.call('whoami')) as Record<string, unknown>
  const text = (await scope.call('topic_messages', { topic_ids: id })) as string
  const page = (await scope.call('topic_messages', { topic_ids: id, format: 'json' })) as {
    topics: { messages: { content: string }[] }[]
  }
  const own = (await scope.call('my_own_command')) as number[]
  return [parsed, ready, record, text, page, own]
}

export function ask<Answer>(scope: Scope, name: string, args?: object): Promise<Answer> {
  return scope.call(name, args) as Promise<Answer>
}

export async function whoCalls<Answer>(scope: Scope): Promise<Answer> {
  return (await scope.call('whoami')) as Answer
}

export function forward<Name extends string>(scope: Scope, name: Name, args: unknown) {
  return scope.call(name, args)
}

export function forwardArgs<Args>(scope: Scope, name: string, args: Args) {
  return scope.call(name, args)
}

type Plain = (name: string, args?: unknown) => Promise<unknown>

export function scopesOfItsOwn(scope: Scope, plain: Plain): Scope[] {
  return [
    { ...scope, call: plain },
    { ...scope, call: async () => ({ id: 1 }) },
    { ...scope, call: async (name, args) => ({ name, args }) },
    { ...scope, call: (name, args) => scope.call(name, args) },
    { ...scope, call: (name, args) => plain(name, args) },
    { ...scope, call: (...args: Parameters<Scope['call']>) => scope.call(...args) },
    { ...scope, call: () => Promise.reject(new Error('No calls here')) },
  ]
}

export function outsidesOfItsOwn(outside: OutsideScope, workspace: Workspace): OutsideScope[] {
  return [
    { ...outside, call: (name, args, options) => outside.call(name, args, { ...options }) },
    { ...outside, call: (name, args, options) => workspace.call(name, args, options) },
    {
      ...outside,
      call: (name: string, args?: unknown, options?: CallOptions) =>
        workspace.call(name, args, options),
    },
  ]
}

export class Recorder implements Pick<Scope, 'call'> {
  async call(name: string, args?: unknown): Promise<unknown> {
    return [name, args]
  }
}

export function asPlain(scope: Scope): Plain[] {
  const holder: { call: Plain } = scope
  return [holder.call, scope.call.bind(scope)]
}

export async function tokens(container: Container, own: Workspace): Promise<Workspace> {
  const token: ServiceIdentifier<Workspace> = TOKENS.Workspace
  container.rebind(TOKENS.Workspace).toConstantValue(own)
  await container.getAsync<Workspace>(TOKENS.Workspace)
  return container.getAsync(token)
}

/** pleach has since taken this name. */
const eventList = defineCommand({
  name: 'event_list',
  description: 'List the events of a day.',
  input: { day: z.string() },
  kind: 'read',
  run: async ({ day }) => [day],
})

export function ownName(workspace: Workspace<typeof eventList>): Promise<string[]> {
  return workspace.call('event_list', { day: 'Monday' })
}

/** The manual's step for a call that the compiler now refuses. */
export async function unchecked(scope: Scope, id: string) {
  await scope.call<string>('runs')
  await scope.call<string>('event_list', { day: 'Monday' })
  return (await scope.call<string>('creative_detail', { id })) as { title: string }
}
