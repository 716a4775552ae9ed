import * as z from 'zod'
import {
  type Command,
  fingerprint,
  isReadOnly,
  readArguments,
  requireCommand,
  toJson,
} from '../../../domain/core/index.js'
import { reportedRefusal } from '../../../domain/workspace/index.js'
import { PleachError } from '../../../ports/index.js'
import { answerResponse, refusalResponse } from './responses.js'
import type { Round } from './rounds.js'
import { HEARTBEAT, streamResponse, type Watching } from './streams.js'
import type { Viewers } from './viewers.js'
import { callerOf, viewerKey, type Visitor } from './visitors.js'

const MOST_CALLS = 100
const HEARTBEAT_MS = 20_000

/** These reach outside the store or wait, so repeating them would flood a service or hang. */
const UNWATCHABLE = ['probe', 'meta_tool']

const watchRequest = {
  name: 'POST /events',
  input: z.object({
    calls: z
      .array(
        z.object({
          command: z.string(),
          arguments: z.record(z.string(), z.unknown()).default({}),
          seen: z.string().default(''),
        }),
      )
      .max(MOST_CALLS),
  }),
}

interface Watched {
  readonly command: Command
  readonly args: unknown
  /** Equal for equal calls. */
  readonly key: string
  /** The fingerprint of the answer that the client has. */
  seen: string
}

interface Answer {
  /** Its fingerprint. */
  readonly seen: string
  /** The JSON of its event's fields, but for `index`. */
  readonly fields: string
}

/** By the key of the call. */
type Answers = Map<string, Promise<Answer>>

/** What the streams in one round work out only once. */
interface Shared {
  /** By credential. */
  readonly visitors: Map<string, Promise<Visitor>>
  /** By workspace, and then by viewer. */
  readonly answers: Map<Visitor['workspace'], Map<string, Answers>>
}

const sharedIn = new WeakMap<Round, Shared>()

/**
 * Server-sent events, each the new answer of a call that the client named. They are made as the
 * visitor, so they carry only what it may read, and what it may not read causes no event.
 */
export function liveAnswers(body: unknown, watching: Watching, viewers: Viewers): Response {
  const { visitor } = watching
  const { commands } = visitor.workspace.as(visitor.actor)
  const calls = readArguments(watchRequest, body ?? {}).calls.map((call) => ({
    command: requireWatchable(commands, call.command),
    args: call.arguments,
    key: JSON.stringify([call.command, call.arguments]),
    seen: call.seen,
  }))

  return streamResponse(watching, (signal) => eventsOf(calls, watching, viewers, signal))
}

function requireWatchable(commands: readonly Command[], name: string): Command {
  const command = requireCommand(commands, name)
  if (isReadOnly(command) && !UNWATCHABLE.includes(name)) return command
  throw new PleachError(
    'invalid',
    `${name} does more than read the workspace, so it cannot be watched.`,
  )
}

async function* eventsOf(
  calls: readonly Watched[],
  watching: Watching,
  viewers: Viewers,
  signal: AbortSignal,
): AsyncGenerator<string, undefined> {
  const { visitor, request, onFault } = watching
  const key = viewerKey(visitor, request, watching.assetsUrl)
  try {
    yield ': open\n\n'
    const rounds = viewers.join(visitor.workspace, key, signal)
    let spokeAt = performance.now()
    for await (const news of rounds.repeat((round) => newsIn(round, calls, watching), signal)) {
      const now = performance.now()
      if (news === '' && now - spokeAt <= HEARTBEAT_MS) continue
      spokeAt = now
      yield news || HEARTBEAT
    }
  } catch (error) {
    // The stream ends. Opening it again is refused with the reason, if that still holds.
    if (!signal.aborted) reportedRefusal(error, onFault)
  }
}

async function newsIn(
  round: Round,
  calls: readonly Watched[],
  watching: Watching,
): Promise<string> {
  const { credential, request } = watching
  const { visitors, answers } = memoized(sharedIn, round, (): Shared => ({
    visitors: new Map(),
    answers: new Map(),
  }))
  const identify = () => watching.identify()
  const visitor = await (credential ? memoized(visitors, credential, identify) : identify())

  // By who the visitor is now: a host's login may have changed since the stream began.
  const ofWorkspace = memoized(answers, visitor.workspace, () => new Map<string, Answers>())
  const known = memoized(
    ofWorkspace,
    viewerKey(visitor, request, watching.assetsUrl),
    (): Answers => new Map(),
  )
  let events = ''
  for (const [index, call] of calls.entries()) {
    const answer = await memoized(known, call.key, () =>
      answerTo(call, visitor, watching, round.signal),
    )
    if (answer.seen === call.seen) continue

    call.seen = answer.seen
    events += `event: answer\ndata: {"index":${index},${answer.fields}}\n\n`
  }
  return events
}

/** The signal is not the request's, since other streams may wait for this answer too. */
async function answerTo(
  { command, args }: Watched,
  visitor: Visitor,
  { request: { headers }, assetsUrl, onFault }: Watching,
  signal: AbortSignal,
): Promise<Answer> {
  // With its signal ended, a call that could wait answers at once.
  // Enforces read-only on a command that opens its own transactions.
  const terms = { waitSignal: AbortSignal.abort(), readOnly: command.kind === 'outside' }
  const response = await callerOf(visitor, { headers, signal }, { assetsUrl })
    .call(command.name, args, terms)
    .then(answerResponse, (error: unknown) => {
      const refusal = reportedRefusal(error, onFault)
      // A host's own login may still vouch for an actor who was deactivated.
      if (refusal.code === 'unauthenticated') throw refusal
      return refusalResponse(refusal)
    })

  const body = await response.text()
  const json = toJson({ status: response.status, type: response.headers.get('Content-Type'), body })
  return { seen: fingerprint(body), fields: json.slice(1, -1) }
}

function memoized<Key, Value>(
  known: { get(key: Key): Value | undefined; set(key: Key, value: Value): unknown },
  key: Key,
  make: () => Value,
): Value {
  const value = known.get(key) ?? make()
  known.set(key, value)
  return value
}
