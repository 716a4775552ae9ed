import type { Reader, Writer } from '../../../ports/index.js'

const CALLS = new Set<PropertyKey>([
  'get',
  'find',
  'total',
  'search',
  'reserveIds',
  'insert',
  'insertLater',
  'update',
  'delete',
] satisfies (keyof Writer)[])

/**
 * Runs a body whose calls reach the store in turn, however many it makes at once. The first release
 * waited for each answer, so a store that was written for it need not take two calls together.
 */
export async function oneAtATime<Tx extends Reader, T>(
  tx: Tx,
  body: (tx: Tx) => Promise<T>,
): Promise<T> {
  let last: Promise<unknown> = Promise.resolve()
  let hasEnded = false
  const inTurn = (call: () => unknown): Promise<unknown> => {
    const answer = last.then(() => {
      if (hasEnded) throw new Error('The transaction has ended.')
      return call()
    })
    last = answer.catch(() => undefined)
    return answer
  }

  // A proxy, since a host's commands may use members of its store's own. It stands on a copy, since
  // the store's object may be frozen.
  const queued = new Proxy<Tx>(Object.setPrototypeOf({ ...tx }, tx), {
    get(_, name) {
      const member: unknown = Reflect.get(tx, name)
      if (typeof member !== 'function') return member
      const call = (...args: unknown[]): unknown => Reflect.apply(member, tx, args)
      return CALLS.has(name) ? (...args: unknown[]) => inTurn(() => call(...args)) : call
    },
  })
  try {
    return await body(queued)
  } finally {
    hasEnded = true
    await last
  }
}
