// A host that has listed its commands. Only compiled, and apart from the other files.
import type { Container } from 'inversify'
import { defineCommand, openWorkspace, type Scope, TOKENS } from 'pleach'
import * as z from 'zod'
import { typeOf } from './exact.js'

declare module 'pleach' {
  interface OwnCommands {
    file_bug: typeof fileBug
    file_bugs: typeof fileBugs
    runs: typeof runs
    report: typeof report
  }
}

const fileBug = defineCommand({
  name: 'file_bug',
  description: 'File a bug.',
  input: { title: z.string() },
  kind: 'write',
  async run({ title }, scope) {
    const { id } = await scope.call('creative_create_service', { description: title })
    return { id, at: new Date(scope.now), range: [1, 2] as const }
  },
})

const fileBugs = defineCommand({
  name: 'file_bugs',
  description: 'File two bugs.',
  input: { titles: z.tuple([z.string(), z.string()]) },
  kind: 'write',
  run: async ({ titles }, scope) => ({
    first: await scope.call('file_bug', { title: titles[0] }),
    second: await scope.call('file_bug', { title: titles[1] }),
  }),
})

/** One letter from pleach's `run`. */
const runs = defineCommand({
  name: 'runs',
  description: 'Count.',
  input: {},
  kind: 'outside',
  readOnly: true,
  run: async (_, outside) => (await outside.call('whoami')).actor.id,
})

const report = defineCommand({
  name: 'report',
  description: 'Report.',
  input: { format: z.enum(['markdown', 'json']).default('markdown') },
  kind: 'read',
  run: async ({ format }) => (format === 'json' ? { open: 1 } : 'One is open.'),
})

export async function inAHandler(scope: Scope, name: string): Promise<void> {
  const { second } = await scope.call('file_bugs', { titles: ['a', 'b'] })
  typeOf(second.id).is<number>(true)
  typeOf(second.at).is<Date>(true)
  typeOf(second.range[1]).is<2>(true)
  typeOf(await scope.call('runs')).is<number>(true)
  typeOf(await scope.call('report')).is<string>(true)
  typeOf((await scope.call('report', { format: 'json' })).open).is<number>(true)
  typeOf(await scope.call(name)).is<unknown>(true)

  // @ts-expect-error -- a title is text
  await scope.call('file_bug', { title: 7 })
  // @ts-expect-error -- misspelt
  await scope.call('file_bgu', { title: 'Crash' })
  // @ts-expect-error -- near no name, and not on the list
  await scope.call('creative_create', { description: 'Crash' })
}

export async function inAContainer(container: Container): Promise<void> {
  const workspace = await container.getAsync(TOKENS.Workspace)
  typeOf((await workspace.as('ann').call('file_bug', { title: 'Crash' })).id).is<number>(true)
  // @ts-expect-error -- it needs a title
  await workspace.call('file_bug', {})

  const opened = await openWorkspace({ commands: [fileBug, fileBugs, runs, report] })
  container.rebind(TOKENS.Workspace).toConstantValue(opened)
}

export function scopeOfItsOwn(scope: Scope): Scope {
  return { ...scope, call: (name, args) => scope.call(name, args) }
}
