import { defineCommand, PleachError } from 'pleach'
import { postgresClient } from 'pleach/postgres'
import * as z from 'zod'

/** A task, a row in the service's own table and a message. If one is refused, none is kept. */
export const placeOrder = (tenant: string) =>
  defineCommand({
    name: 'order_place',
    description: 'Place an order, with a task to fill it and a first message for whoever does.',
    input: { reference: z.string().regex(/^[\w-]{1,40}$/), item: z.string(), note: z.string() },
    kind: 'write',
    async run({ reference, item, note }, scope) {
      const { id } = await scope.call('creative_create_service', { description: item })

      const { rowCount } = await postgresClient(scope).query(
        'INSERT INTO orders VALUES ($1, $2, $3) ON CONFLICT DO NOTHING',
        [tenant, reference, id],
      )
      if (rowCount === 0)
        throw new PleachError('conflict', `The order ${reference} exists. Use another reference.`)

      await scope.call('topic_message_create', { topic_id: id, content: note })
      return { id }
    },
  })
