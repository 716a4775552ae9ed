import type { FaultListener } from '../../../domain/core/index.js'
import { anyOf } from '../kit/signals.js'
import type { Visitor } from './visitors.js'

const LEAST_REST_MS = 60

/**
 * A stream pauses this many times as long as its queries took, which bounds its load on a busy
 * store.
 */
const REST_FACTOR = 4

/** Proxies close a silent stream. */
export const HEARTBEAT = ': still here\n\n'

export interface Watching {
  readonly request: Request
  readonly visitor: Visitor
  readonly assetsUrl: string
  /** Authenticates the request again, so that a revoked token ends its stream. */
  identify(): Promise<Visitor>
  /** Equal for requests that `identify` cannot tell apart. A host's own login has none. */
  readonly credential?: string
  readonly closing?: AbortSignal
  readonly onFault?: FaultListener
}

export function restAfter(busyMs: number): number {
  return Math.max(LEAST_REST_MS, busyMs * REST_FACTOR)
}

/**
 * Server-sent events. The next text is made only when the client takes one, so a slow client costs
 * no memory. The signal ends when the client leaves or the server stops.
 */
export function streamResponse(
  { request, closing }: Watching,
  textsOf: (signal: AbortSignal) => AsyncIterable<string>,
): Response {
  const cancelled = new AbortController()
  async function* untilEnded(): AsyncGenerator<string, undefined> {
    const { signal, end } = anyOf([request.signal, closing, cancelled.signal])
    try {
      yield* textsOf(signal)
    } finally {
      end()
    }
  }

  const texts = untilEnded()
  const encoder = new TextEncoder()
  const stream = new ReadableStream<Uint8Array>(
    {
      async pull(controller) {
        const { done, value } = await texts.next()
        if (cancelled.signal.aborted) return
        if (done) controller.close()
        else controller.enqueue(encoder.encode(value))
      },
      async cancel() {
        cancelled.abort()
        await texts.return(undefined)
      },
    },
    // Nothing starts for a body that nobody reads, as with HEAD.
    { highWaterMark: 0 },
  )
  return new Response(stream, {
    headers: { 'Content-Type': 'text/event-stream', 'X-Accel-Buffering': 'no' },
  })
}
