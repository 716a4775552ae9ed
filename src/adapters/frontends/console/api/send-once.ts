import { fingerprint, isRecord } from '../../../../domain/core/index.js'
import { PleachError } from '../../../../ports/index.js'
import { isUnanswered, newKey, resending } from '../../kit/wire/resending.js'
import { type Answer, type Args, call, type Name } from './calls.js'

/** The calls whose answers were lost. Sent again, each has the key that it had. */
const lost = new Map<string, { readonly key: string; readonly subject?: string }>()

/** Sends a write under a key, so that however often it is sent, it is done once. */
export async function sendOnce<N extends Name>(name: N, args: Args<N>): Promise<Answer<N>> {
  const text = fingerprint(JSON.stringify([name, args]))
  const key = lost.get(text)?.key ?? newKey()
  const subject = subjectOf(name, args)
  // After "complete", lost, and "reopen", the next "complete" is a new call.
  for (const [other, sent] of lost)
    if (other === text || (subject && sent.subject === subject)) lost.delete(other)

  try {
    return await resending({ once: key }, (options) => call(name, args, options))
  } catch (error) {
    if (!isUnanswered(error)) throw error
    lost.set(text, { key, subject })
    throw new PleachError(error.code, `${error.message} It is safe to try this again.`)
  }
}

function subjectOf(name: Name, args: unknown): string | undefined {
  return isRecord(args) && typeof args.id === 'number' ? `${name} ${args.id}` : undefined
}
