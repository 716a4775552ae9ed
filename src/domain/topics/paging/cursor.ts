import { seal, unseal } from '../../core/index.js'

/** Where a reading of one topic goes on. No clock takes part in it. */
export interface Cursor {
  readonly topicId: number
  /** The newest arrival that the caller saw on the first page. Later ones are left out. */
  readonly arrival: number
  /** The newest message that has not been read to its end. */
  readonly messageId: number
  /** That message's content version. */
  readonly version: number
}

export function encodeCursor({ topicId, arrival, messageId, version }: Cursor): string {
  return seal([topicId, arrival, messageId, version].map((part) => part.toString(36)).join('.'))
}

/** `undefined` for a text that `encodeCursor` did not make. */
export function decodeCursor(text: string): Cursor | undefined {
  const parts = (unseal(text) ?? '').split('.').map((part) => Number.parseInt(part, 36))
  const [topicId, arrival, messageId, version] = parts
  if (!topicId || !arrival || !messageId || !version || !parts.every(Number.isSafeInteger)) {
    return undefined
  }

  const cursor = { topicId, arrival, messageId, version }
  return encodeCursor(cursor) === text ? cursor : undefined
}
