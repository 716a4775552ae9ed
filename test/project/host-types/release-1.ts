// What a host could write when `scope.call` took any text and gave `unknown`. It still compiles.
import type { Container, ServiceIdentifier } from 'inversify'
import { type CallOptions, type OutsideScope, type Scope, TOKENS, type Workspace } from 'pleach'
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
