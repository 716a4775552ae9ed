import type { Reader } from '../../ports/index.js'
import { actorsById } from '../access/index.js'
import { oneLine, toJson } from '../core/index.js'
import { address, type Message, PRIVATE } from './messages.js'

/** So that a message with fifty long names still fits a small page. */
const NAMES_LENGTH = 200

/** Of a private message, and empty for any other. */
export interface Recipients {
  /** Its parties other than its author, by name. */
  readonly to?: readonly string[]
  /** How many more there are than `to` had room for. */
  readonly to_more?: number
}

/** For messages that the caller may see. */
export async function loadRecipients(
  tx: Reader,
  found: readonly Message[],
): Promise<(message: Message) => Recipients> {
  const hidden = found.filter(({ kind }) => kind === PRIVATE)
  if (hidden.length === 0) return () => ({})

  const addressed = await address(tx, hidden)
  const parties = await actorsById(
    tx,
    addressed.flatMap(({ audiences }) => audiences),
  )
  const byMessage = new Map<number, Recipients>()
  for (const { message, audiences } of addressed) {
    const others = audiences.filter((id) => id !== message.author_id)
    byMessage.set(message.id, fitted(others.flatMap((id) => parties.get(id)?.name ?? [])))
  }
  return ({ id }) => byMessage.get(id) ?? {}
}

/** Such as `private to ana, bot and 3 more`. */
export function privateTo({ to = [], to_more = 0 }: Recipients): string {
  const names = to.map(oneLine).join(', ')
  if (to_more === 0) return `private to ${names || 'its author'}`
  return names ? `private to ${names} and ${to_more} more` : `private to ${to_more} more`
}

function fitted(names: readonly string[]): Recipients {
  let room = NAMES_LENGTH
  const to = names.filter((name) => (room -= toJson(name).length) >= 0)
  return { to, ...(to.length < names.length && { to_more: names.length - to.length }) }
}
