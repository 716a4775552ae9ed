import { setTimeout as sleep } from 'node:timers/promises'
import { nearest, quoted, toJson } from '../../../domain/core/index.js'
import {
  type AnswerOf,
  type BuiltInCommand,
  reportedRefusal,
  typedCall,
} from '../../../domain/workspace/index.js'
import { PleachError } from '../../../ports/index.js'
import { HEARTBEAT, restAfter, streamResponse, type Watching } from './streams.js'
import { callerOf, type Visitor } from './visitors.js'

/** An idle stream has a heartbeat this often, and ends this soon after its token is revoked. */
const WAIT_SECONDS = 10

/**
 * The last id of a stream whose reader fell behind. An `EventSource` comes back with it, and the
 * status that it then gets is the one thing that makes it stop.
 */
const BEHIND = 'behind'

type EventPage = AnswerOf<Extract<BuiltInCommand, { name: 'event_list' }>>

interface Place {
  readonly after?: unknown
  readonly under?: unknown
}

/** `event_list` as server-sent events. Each has its `seq` as its id, to go on from. */
export async function eventStream(watching: Watching): Promise<Response> {
  const { request, visitor } = watching
  const place = placeOf(request)
  try {
    const first = await pageOf(visitor, request, { ...place, wait: 0 })
    return streamResponse(watching, (signal) => textsOf(first, place, watching, signal))
  } catch (error) {
    if (!isToldInStream(error, request)) throw error
    return streamResponse(watching, async function* () {
      yield refusalText(error)
    })
  }
}

function placeOf({ url, headers }: Request): Place {
  const query = new URL(url).searchParams
  refuseMisspelt(query)
  // An `EventSource` keeps its first URL, so the header is the later word.
  const after = headers.get('Last-Event-ID') || query.get('after') || undefined
  if (after !== BEHIND) return { after, under: query.get('under') ?? undefined }
  throw new PleachError(
    'conflict',
    'This reader fell behind, or the store was restored. Open a new stream, and read the workspace afresh.',
  )
}

/** Other keys may be the host's. But a misspelt `after` would start now, and skip events unnoticed. */
function refuseMisspelt(query: URLSearchParams): void {
  const key = [...query.keys()].find((one) => one.length > 3 && nearest(one, ['after']))
  if (key !== undefined && !query.has('after'))
    throw new PleachError('invalid', `Unknown key ${quoted(key)} in the query. Did you mean after?`)
}

/** An `EventSource` can read no refusal that comes with a status, and tries no more after one. */
function isToldInStream(error: unknown, { headers }: Request): error is PleachError {
  const isEventSource = headers.get('Accept')?.includes('text/event-stream') === true
  return (
    isEventSource &&
    error instanceof PleachError &&
    ['conflict', 'unavailable'].includes(error.code)
  )
}

function pageOf(
  visitor: Visitor,
  request: Request,
  args: Place & { readonly wait: number },
  signal?: AbortSignal,
): Promise<EventPage> {
  const caller = callerOf(visitor, request)
  // The command itself reads the query's text, and refuses what is no number.
  const call = typedCall<never>((name) => caller.call(name, args, { signal }))
  return call('event_list')
}

async function* textsOf(
  first: EventPage,
  { under }: Place,
  watching: Watching,
  signal: AbortSignal,
): AsyncGenerator<string, undefined> {
  let { visitor } = watching
  let page = first
  try {
    yield `: open\n\n${pageText(page)}`
    while (!signal.aborted) {
      const after = page.next_after
      page = await pageOf(visitor, watching.request, { after, under, wait: WAIT_SECONDS }, signal)
      if (signal.aborted) return

      // After the wait, so that a token that was revoked during it gets nothing more.
      const start = performance.now()
      const current = await watching.identify()
      if (toJson(current.actor) !== toJson(visitor.actor)) return
      visitor = current

      const restMs = restAfter(performance.now() - start)
      yield pageText(page, after) || HEARTBEAT
      if (!page.has_more) await sleep(restMs, undefined, { signal })
    }
  } catch (error) {
    if (!signal.aborted) yield refusalText(reportedRefusal(error, watching.onFault))
  }
}

/** An id with no data moves a reader past what it may not see, and is no event to it. */
function pageText({ events, next_after }: EventPage, lastId?: number): string {
  const texts = events.map((event) => `id: ${event.seq}\ndata: ${toJson(event)}\n\n`)
  if ((events.at(-1)?.seq ?? lastId) !== next_after) texts.push(`id: ${next_after}\n\n`)
  return texts.join('')
}

function refusalText(refusal: PleachError): string {
  const id = refusal.code === 'conflict' ? `id: ${BEHIND}\n` : ''
  return `event: refusal\n${id}data: ${toJson(refusal)}\n\n`
}
