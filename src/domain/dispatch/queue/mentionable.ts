import type { Reader } from '../../../ports/index.js'
import { actors, allActors, type StoredActor } from '../../access/index.js'
import { byId, unique } from '../../core/index.js'
import { canEndName, LONGEST_KEY } from './addressing.js'

/** With more than these, one read of everyone is quicker than a look-up for each. */
const MOST_MENTIONS = 100

/** Up to this length each possible name is looked up. Longer ones are found by their start. */
const SHORT_NAME = 40

/** Everyone whom the mentions could name, and perhaps others. */
export async function mentionable(tx: Reader, mentions: readonly string[]): Promise<StoredActor[]> {
  if (mentions.length === 0) return []
  if (mentions.length > MOST_MENTIONS) return allActors(tx)

  const keys: string[] = []
  const longNames: { gt: [string]; lte: [string] }[] = []
  for (const mention of mentions) {
    let start = ''
    for (const character of mention) {
      if (start.length >= SHORT_NAME) {
        longNames.push({ gt: [start], lte: [mention.slice(0, LONGEST_KEY)] })
        break
      }
      start += character
      if (canEndName(mention, start.length)) keys.push(start)
    }
  }

  const found = await Promise.all([
    actors.find(tx, { index: 'name', equal: [unique(keys)] }),
    ...longNames.map((range) => actors.find(tx, { index: 'name', ...range })),
  ])
  return [...byId(found.flat()).values()]
}
