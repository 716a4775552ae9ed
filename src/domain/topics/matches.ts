import { byId, type Scope, unique } from '../core/index.js'
import { longContents } from './contents.js'
import { address, audiencesOf, type Message, messages } from './messages.js'

/**
 * Messages that hold all the words and are addressed to the caller, newest first, a chunk at a
 * time. Whether the caller may read their topics is not checked here.
 */
export async function* matchingMessages(
  { tx, actor }: Scope,
  words: readonly string[],
  { before, limit }: { before?: number; limit: number },
): AsyncGenerator<Message[]> {
  const mine = audiencesOf(actor, false)
  for (let after = before; ;) {
    const search = { words, after, descending: true, limit }
    const byHead = byId(await messages.search(tx, search))
    const byRest = await longContents.search(tx, search)
    const ids = unique([...byHead.keys(), ...byRest.map(({ id }) => id)])
      .sort((a, b) => b - a)
      .slice(0, limit)

    const others = byId(
      await messages.get(
        tx,
        ids.filter((id) => !byHead.has(id)),
      ),
    )
    const found = await address(
      tx,
      ids.flatMap((id) => byHead.get(id) ?? others.get(id) ?? []),
    )
    yield found
      .filter(({ audiences }) => audiences.some((audience) => mine.includes(audience)))
      .map(({ message }) => message)

    after = ids[limit - 1]
    if (after === undefined) return
  }
}
