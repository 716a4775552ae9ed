import { fingerprint } from '../../../../domain/core/index.js'
import type { Reply } from '../../kit/wire/replies.js'
import { Shared } from '../shared-value.js'
import { type Answer, type Args, isSignedOut, type Name, outcomeOf, replyOf } from './calls.js'
import { sendOnce } from './send-once.js'
import { follow } from './stream.js'

const MOST_WATCHED = 100
const MOST_KEPT = 300
const GATHER_MS = 40
const RETRY_MS = 2000

/** A browser gives a server only six sockets, so a hidden tab holds none and asks this often. */
const HIDDEN_POLL_MS = 30_000

/** One call, and its latest answer. */
export class Query {
  readonly outcome = new Shared<ReturnType<typeof outcomeOf>>({})
  seen = ''
  watchers = 0
  isLoading = false

  constructor(
    readonly command: Name,
    readonly args: unknown,
  ) {}

  async load(): Promise<void> {
    if (this.isLoading) return
    this.isLoading = true
    const reply = await replyOf(this.command, this.args)
    this.isLoading = false
    this.take(reply)
    restart()
  }

  take(reply: Reply): void {
    const seen = fingerprint(reply.body)
    const outcome = outcomeOf(reply)
    // While the server is unreachable, the last answer stays.
    const isOutage =
      outcome.refusal?.code === 'unavailable' && this.outcome.value.answer !== undefined
    if (seen === this.seen || isOutage) return
    this.seen = seen
    this.outcome.set(outcome)
  }

  /** Drops an answer that nobody has kept up to date. */
  forgetIfStale(): void {
    if (this.watchers > 0) return
    this.seen = ''
    this.outcome.set({})
  }

  /** Keeps it up to date, until the function that this returns is called. */
  watch(): () => void {
    this.watchers++
    watched.add(this)
    restart()
    return () => {
      if (--this.watchers === 0) watched.delete(this)
      restart()
    }
  }
}

export const isOffline = new Shared(false)

const queries = new Map<string, Query>()
const watched = new Set<Query>()
let stream: AbortController | undefined
let isStreamOpen = false
let timer = 0

/** Those who make the same call share one query. */
export function queryOf(command: Name, args: unknown): Query {
  const key = JSON.stringify([command, args])
  const query = queries.get(key) ?? new Query(command, args)
  queries.delete(key)
  queries.set(key, query)
  for (const [oldKey, old] of queries) {
    if (queries.size <= MOST_KEPT) break
    if (old.watchers === 0) queries.delete(oldKey)
  }
  return query
}

/** Makes a call that changes something. Everything on the screen is then refreshed. */
export async function change<N extends Name>(name: N, args: Args<N>): Promise<Answer<N>> {
  try {
    return await sendOnce(name, args)
  } finally {
    // Some proxies hold events back. One's own changes must show even then.
    if (isStreamOpen) restart(0)
    else loadAll()
  }
}

function loadAll(): void {
  for (const query of watched) void query.load()
}

/** A stream names its calls when it opens, so each change to what is shown opens a new one. */
function restart(delay = GATHER_MS): void {
  stream?.abort()
  clearTimeout(timer)
  timer = setTimeout(() => void connect(), delay)
}

async function connect(): Promise<void> {
  const all = [...watched].slice(0, MOST_WATCHED)
  if (all.length === 0 || isSignedOut.value || all.some((query) => query.isLoading)) return
  if (document.hidden) {
    timer = setTimeout(loadAll, HIDDEN_POLL_MS)
    return
  }

  const own = (stream = new AbortController())
  const calls = all.map(({ command, args, seen }) => ({ command, arguments: args, seen }))
  const onOpen = (): void => {
    isStreamOpen = true
    isOffline.set(false)
  }
  await follow(calls, { onOpen, onReply: (index, reply) => all[index]?.take(reply) }, own)
  if (own.signal.aborted) return

  // A stream that was open is reopened at once, and only a failure to reopen is reported.
  isOffline.set(!isStreamOpen)
  restart(isStreamOpen ? GATHER_MS : RETRY_MS)
  isStreamOpen = false
}

document.addEventListener('visibilitychange', () => restart())
