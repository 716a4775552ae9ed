import type { Writer } from '../../ports/index.js'
import { headOf } from './contents.js'
import { messages } from './messages.js'
import { reads } from './reads.js'

/** A cursor may rest on a newest message that is gone. A new one with its id would count as read. */
export async function passReadCursors(tx: Writer): Promise<void> {
  let id = 0
  for await (const chunk of reads.scan(tx))
    id = Math.max(id, ...chunk.map((read) => read.message_id))

  if (id === 0 || (await messages.getOne(tx, id))) return
  const filler = { id, topic_id: 0, kind: 0, arrival: 0, author_id: 0, version: 0, created_at: 0 }
  await messages.insert(tx, [{ ...filler, ...headOf('') }])
  await messages.delete(tx, [filler])
}
