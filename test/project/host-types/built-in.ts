// A host that has not listed its commands. Only compiled, against the built package.
import { Container } from 'inversify'
import { defineCommand, TOKENS, workspaceToken } from 'pleach'
import * as z from 'zod'
import { typeOf } from './exact.js'

export const reads = defineCommand({
  name: 'reads',
  description: 'Read.',
  input: { tool: z.string() },
  kind: 'read',
  async run({ tool }, scope) {
    const { actor } = await scope.call('whoami')
    typeOf(actor.name).is<string>(true)
    typeOf(await scope.call('topic_messages', { topic_ids: [1] })).is<string>(true)
    const page = await scope.call('topic_messages', { topic_ids: 1, format: 'json' })
    typeOf(page.truncated).is<boolean>(true)
    typeOf(await scope.call('topic_messages', { topic_ids: 1, format: tool })).is<unknown>(true)
    typeOf(await scope.call(tool, { any: 'thing' })).is<unknown>(true)
    typeOf(await scope.call(`topic_${tool}`)).is<unknown>(true)

    // @ts-expect-error -- two letters are swapped
    await scope.call('whomai')
    // @ts-expect-error -- it needs its arguments
    await scope.call('topic_messages')
    // @ts-expect-error -- the answer has no such field
    typeOf(actor.nmae)
    return actor.id
  },
})

export const writes = defineCommand({
  name: 'writes',
  description: 'Write.',
  input: { title: z.string() },
  kind: 'write',
  async run({ title }, scope) {
    const { id } = await scope.call('creative_create_service', { description: title })
    typeOf(id).is<number>(true)
    await scope.call('creative_batch_service', { operations: [{ action: 'delete', id }] })

    // @ts-expect-error -- a letter is lost
    await scope.call('creative_creat_service', { description: title })
    // @ts-expect-error -- the last letter is lost
    await scope.call('topic_message_creat', { topic_id: id, content: title })
    // @ts-expect-error -- a letter is added
    await scope.call('topic_messsage_create', { topic_id: id, content: title })
    // @ts-expect-error -- a letter is added at the end
    await scope.call('topic_creates', { creative_id: id })
    // @ts-expect-error -- a letter is changed
    await scope.call('topic_kreate', { creative_id: id })
    // @ts-expect-error -- no such argument
    await scope.call('creative_create_service', { description: title, parent: 1 })
    // @ts-expect-error -- no such level
    await scope.call('creative_share', { id, actor: 'ann', level: 'wirte' })
    // @ts-expect-error -- no such action
    await scope.call('creative_batch_service', { operations: [{ action: 'dleete', id }] })
    // @ts-expect-error -- a level in a variable excuses no other argument
    await scope.call('creative_share', { id: title, actor: 'ann', level: title })
    // @ts-expect-error -- an id is a number
    await scope.call('topic_message_create', { topic_id: title, content: title })
    // @ts-expect-error -- the content is missing
    await scope.call('topic_message_create', { topic_id: id })
    // @ts-expect-error -- a call in a transaction has no options
    await scope.call('whoami', {}, { once: 'key' })
    return { id }
  },
})

export const waits = defineCommand({
  name: 'waits',
  description: 'Wait.',
  input: {},
  kind: 'outside',
  readOnly: false,
  async run(_, outside) {
    const turn = await outside.call('task_next', { wait: 5 }, { once: 'key' })
    typeOf(turn.task_id).is<number | null>(true)
    const topic = await outside.write((scope) => scope.call('topic_create', { creative_id: 1 }))
    typeOf(topic.id).is<number>(true)

    // @ts-expect-error -- misspelt
    await outside.call('task_nxt')
    // @ts-expect-error -- no such argument
    await outside.call('task_next', { wiat: 5 })
    // @ts-expect-error -- no such option
    await outside.call('task_next', {}, { onec: 'key' })
    // @ts-expect-error -- an id is no text
    topic.id.toUpperCase()
  },
})

export async function aTokenCarriesCommands(container: Container): Promise<void> {
  const own = await container.getAsync(workspaceToken<typeof reads | typeof writes>())
  typeOf(await own.as('ann').call('writes', { title: 'Ship' })).is<{ id: number }>(true)
  // @ts-expect-error -- a title is text
  await own.call('writes', { title: 7 })

  const plain = await container.getAsync(TOKENS.Workspace)
  // @ts-expect-error -- this token knows no command of the host's
  await plain.call('writes', { title: 'Ship' })
}
