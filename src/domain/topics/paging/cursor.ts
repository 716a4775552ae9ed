import { PleachError } from '../../../ports/index.js'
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

const PARTS = ['topicId', 'arrival', 'messageId', 'version'] as const

/** A host that pages its own rows may use any numbers, such as a first version of 0. */
export function encodeCursor(cursor: Cursor): string {
  return seal(PARTS.map((name) => encodePart(requireNumber(cursor[name], name))).join('.'))
}

/** `undefined` for a text that `encodeCursor` did not make. */
export function decodeCursor(text: string): Cursor | undefined {
  const parts = (unseal(text) ?? '').split('.').map(decodePart)
  const [topicId = NaN, arrival = NaN, messageId = NaN, version = NaN] = parts
  const cursor = { topicId, arrival, messageId, version }
  if (Object.values(cursor).some(Number.isNaN)) return undefined

  return encodeCursor(cursor) === text ? cursor : undefined
}

/** Database drivers give large integers as text. */
function requireNumber(part: unknown, name: string): number {
  const number = part === null || part === '' ? NaN : Number(part)
  if (!Number.isNaN(number)) return number
  throw new PleachError(
    'invalid',
    `A cursor's ${name} is no number. Give each of ${PARTS.join(', ')} as a number.`,
  )
}

function encodePart(part: number): string {
  return Number.isSafeInteger(part) ? part.toString(36) : `_${String(part).replace('.', '_')}`
}

function decodePart(text: string): number {
  return text.startsWith('_') ? Number(text.slice(1).replace('_', '.')) : Number.parseInt(text, 36)
}
