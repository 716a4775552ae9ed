import { createParser } from 'eventsource-parser'
import { isRecord, parseJson } from '../../../../domain/core/index.js'
import type { Reply } from '../../kit/wire/replies.js'
import { send } from '../../kit/wire/requests.js'
import { SERVER } from './calls.js'

/** The server sends something at least every 20 seconds. */
const SILENCE_MS = 50_000

export interface WatchedCall {
  readonly command: string
  readonly arguments: unknown
  readonly seen: string
}

export interface Listeners {
  onOpen(): void
  onReply(index: number, reply: Reply): void
}

/** Resolves when the stream has ended, for whatever reason. */
export async function follow(
  calls: readonly WatchedCall[],
  listeners: Listeners,
  stop: AbortController,
): Promise<void> {
  const parser = createParser({
    onComment: () => listeners.onOpen(),
    onEvent({ data }) {
      const event = parseJson(data)
      if (!isRecord(event) || stop.signal.aborted) return
      const { index, status, type, body } = event
      listeners.onReply(Number(index), {
        status: Number(status),
        type: String(type),
        body: String(body),
      })
    },
  })

  let watchdog = 0
  let cancel = (): void => undefined
  const expectNews = (): void => {
    clearTimeout(watchdog)
    watchdog = setTimeout(() => cancel(), SILENCE_MS)
  }
  try {
    const { ok, body } = await send(SERVER, '/events', { calls }, { signal: stop.signal })
    const reader = ok ? body?.pipeThrough(new TextDecoderStream()).getReader() : undefined
    cancel = () => void reader?.cancel()
    for (;;) {
      expectNews()
      const part = await reader?.read()
      if (!part || part.done) return
      parser.feed(part.value)
    }
  } catch {
    // A broken stream is one that has ended.
  } finally {
    clearTimeout(watchdog)
  }
}
