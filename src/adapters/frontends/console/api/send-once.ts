import { fingerprint, isRecord } from '../../../../domain/core/index.js'
import { type Answer, type Args, call, isUnanswered, type Name, Refused } from './calls.js'

const PAUSES_MS = [300, 1500]

/** The calls whose answers were lost. Sent again, each has the key that it had. */
const lost = new Map<string, { readonly key: string; readonly subject?: string }>()

/** Sends a write under a key, so that however often it is sent, it is done once. */
export async function sendOnce<N extends Name>(name: N, args: Args<N>): Promise<Answer<N>> {
  const text = fingerprint(JSON.stringify([name, args]))
  const key = lost.get(text)?.key ?? crypto.getRandomValues(new Uint32Array(4)).join('-')
  const subject = subjectOf(name, args)
  // After "complete", lost, and "reopen", the next "complete" is a new call.
  for (const [other, sent] of lost)
    if (other === text || (subject && sent.subject === subject)) lost.delete(other)

  for (let tries = 0; ; tries++) {
    try {
      return await call(name, args, { headers: { 'Idempotency-Key': key } })
    } catch (error) {
      if (!isUnanswered(error)) throw error
      const pause = PAUSES_MS[tries]
      if (pause === undefined) {
        lost.set(text, { key, subject })
        throw new Refused(error.code, `${error.message} It is safe to try this again.`)
      }
      await new Promise((resolve) => setTimeout(resolve, pause))
    }
  }
}

function subjectOf(name: Name, args: unknown): string | undefined {
  return isRecord(args) && typeof args.id === 'number' ? `${name} ${args.id}` : undefined
}
