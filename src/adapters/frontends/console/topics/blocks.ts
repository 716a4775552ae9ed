import { useRef } from 'preact/hooks'
import { groupBy } from '../../../../domain/core/index.js'
import type { PageMessage } from '../../../../domain/topics/index.js'

const BLOCK = 10

/**
 * The messages in blocks, each with a key, so that the browser can skip those that are out of view.
 * A message stays in its block, whatever comes before or after it.
 */
export function useBlocks(messages: readonly PageMessage[]): [number, PageMessage[]][] {
  const known = useRef(new Map<number, number>())
  const keys = new Map<number, number>()
  let key = 0
  let size = BLOCK
  for (const { id } of messages) {
    const own = known.current.get(id) ?? (size < BLOCK ? key : id)
    size = own === key ? size + 1 : 1
    key = own
    keys.set(id, key)
  }
  known.current = keys
  return [...groupBy(messages, ({ id }) => keys.get(id) ?? id)]
}
