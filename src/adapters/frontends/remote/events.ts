import type { WorkspaceEvent } from '../../../domain/core/index.js'
import {
  type EventSource,
  type EventsOptions,
  followEvents,
} from '../../../domain/workspace/follow-events.js'
import type { PleachError } from '../../../ports/refusal.js'
import { anyOf } from '../kit/signals.js'
import { foreignReply, NoAnswer } from '../kit/wire/no-answer.js'
import { post, type Server } from '../kit/wire/requests.js'
import { isUnanswered, pause } from '../kit/wire/resending.js'

/** Many proxies end a request that is silent for 30 seconds. */
const WAIT_SECONDS = 25

/** A connection can die with no sign, as when a laptop changes networks. */
const SILENCE_MS = (WAIT_SECONDS + 20) * 1000

/** A server that is stopping ends each wait at once, and must not be asked in a tight loop. */
const LEAST_IDLE_MS = 250

/** About six seconds. A server that has never answered is more likely a mistake than an outage. */
const FIRST_TRIES = 7

export interface ClientEventsOptions extends EventsOptions {
  /** Hears why a request failed, each time before it is tried again. */
  readonly onRetry?: (error: PleachError) => void
}

type Page = Awaited<ReturnType<EventSource['list']>> & { readonly has_more: boolean }

/** By calls that wait, and not by the stream: they pass any proxy, and each has a fresh login. */
export function eventsAt(
  server: Server,
  options: ClientEventsOptions = {},
): AsyncGenerator<WorkspaceEvent, void> {
  let hasAnswered = false
  let failures = 0

  const source: EventSource = {
    async list(args, signal) {
      const wait = hasAnswered ? WAIT_SECONDS : 0
      const start = performance.now()
      const page = await pageOf(server, { ...args, wait }, signal)
      hasAnswered = true

      const restMs = LEAST_IDLE_MS - (performance.now() - start)
      const isIdle = wait > 0 && page.events.length === 0 && !page.has_more
      if (isIdle && restMs > 0) await pause(restMs, signal)
      return page
    },
    isPassing(error) {
      if (!isUnanswered(error)) return false
      const isWrongUrl = error instanceof NoAnswer && error.reason === 'not_pleach'
      if (!hasAnswered && (isWrongUrl || ++failures === FIRST_TRIES)) return false

      options.onRetry?.(error)
      return true
    },
    // Uneven, so that the readers of a restarted server do not all come back at once.
    pause: (ms, signal) => pause(ms * (0.75 + Math.random() / 2), signal),
  }
  return followEvents(source, options)
}

async function pageOf(server: Server, args: object, stop?: AbortSignal): Promise<Page> {
  const { signal, end } = anyOf([stop])
  const watchdog = setTimeout(end, SILENCE_MS)
  try {
    const page = await post(server, '/api/event_list', args, { signal })
    if (isPage(page)) return page
    throw foreignReply(200, server.url)
  } catch (error) {
    if (!(error instanceof NoAnswer)) throw error
    throw signal.aborted
      ? new NoAnswer('lost', `${server.url} did not answer in time.`).ofRead()
      : error.ofRead()
  } finally {
    clearTimeout(watchdog)
    end()
  }
}

function isPage(answer: unknown): answer is Page {
  return (
    typeof answer === 'object' && answer !== null && 'events' in answer && 'next_after' in answer
  )
}
