import { Container, type ServiceIdentifier } from 'inversify'
import type { Pool } from 'pg'
import { type Change, defineCommand, pleachModule, TOKENS } from 'pleach'
import { PostgresStore } from 'pleach/postgres'
import * as z from 'zod'

/** The host binds its pool to this, and ends the pool itself. */
export const POOL: ServiceIdentifier<Pool> = Symbol('Pool')

const openTicket = defineCommand({
  name: 'open_ticket',
  description: 'Open a ticket, with the question as its first message.',
  input: { subject: z.string(), question: z.string() },
  kind: 'write',
  async run({ subject, question }, scope) {
    const created = await scope.call('creative_create_service', { description: subject })
    const { id } = z.object({ id: z.int() }).parse(created)
    await scope.call('topic_message_create', { topic_id: id, content: question })
    return { ticket: id }
  },
})

/** A child of the host's container, whose workspace lives in the customer's own schema. */
export function customerContainer(
  host: Container,
  schema: string,
  onChange: (change: Change) => void,
): Container {
  const container = new Container({ parent: host })
  container.load(pleachModule)
  container.rebind(TOKENS.Settings).toConstantValue({ requireActor: true, onChange })
  container
    .rebind(TOKENS.Store)
    .toDynamicValue((context) => new PostgresStore({ pool: context.get(POOL), schema }))
    .inSingletonScope()
  container.bind(TOKENS.Command).toConstantValue(openTicket)
  return container
}
