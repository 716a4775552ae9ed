import type { RequestId } from '@modelcontextprotocol/server'
import { isRecord } from '../../../domain/core/index.js'

export interface Followed {
  readonly signalOf: (id: RequestId) => AbortSignal | undefined
  /** Forgets the calls, once they are answered. */
  readonly end: () => void
}

/**
 * The tool calls that are under way over HTTP, where `notifications/cancelled` comes in a request
 * of its own. A client chooses its ids, so they count only within one sender.
 */
export class Cancellations {
  private readonly running = new Map<string, Set<AbortController>>()

  /** Takes the messages of one request: follows its calls, and ends those that it cancels. */
  follow(sender: string, messages: readonly unknown[]): Followed {
    const keyOf = (id: unknown) => JSON.stringify([sender, id])
    const own = new Map<string, AbortController>()

    for (const { method, id, params } of messages.filter(isRecord)) {
      const key = keyOf(id)
      if (method === 'tools/call' && !own.has(key)) {
        const call = new AbortController()
        own.set(key, call)
        this.running.set(key, (this.running.get(key) ?? new Set()).add(call))
      }
      if (method === CANCELLED && isRecord(params))
        for (const call of this.running.get(keyOf(params.requestId)) ?? []) call.abort()
    }

    return {
      signalOf: (id) => own.get(keyOf(id))?.signal,
      end: () => {
        for (const [key, call] of own) {
          const calls = this.running.get(key)
          calls?.delete(call)
          if (calls?.size === 0) this.running.delete(key)
        }
      },
    }
  }
}

const CANCELLED = 'notifications/cancelled'

export function isCancellation(message: unknown): boolean {
  return isRecord(message) && message.method === CANCELLED
}
