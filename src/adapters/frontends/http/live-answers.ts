import { setTimeout as sleep } from 'node:timers/promises'
import * as z from 'zod'
import { OWNER_ID } from '../../../domain/access/index.js'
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
import { HEARTBEAT, restAfter, streamResponse, type Watching } from './streams.js'
import { callerOf, type Visitor } from './visitors.js'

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
  /** The fingerprint of the answer that the client has. */
  seen: string
}

/**
 * Server-sent events, each the new answer of a call that the client named. They are made as the
 * visitor, so they carry only what it may read, and what it may not read causes no event.
 */
export function liveAnswers(body: unknown, watching: Watching): Response {
  const { visitor } = watching
  const { commands } = visitor.workspace.as(visitor.actor)
  const calls = readArguments(watchRequest, body ?? {}).calls.map((call) => ({
    command: requireWatchable(commands, call.command),
    args: call.arguments,
    seen: call.seen,
  }))

  return streamResponse(watching, (signal, end) => eventsOf(calls, watching, signal, end))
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
  signal: AbortSignal,
  end: () => void,
): AsyncGenerator<string, undefined> {
  const handler = watching.visitor.workspace.as(OWNER_ID)
  try {
    yield ': open\n\n'
    for (let spokeAt = performance.now(); !signal.aborted;) {
      // Started before the queries, so that a change during them ends the wait.
      const change = handler.call('change_wait', {}, { signal }).catch((error: unknown) => {
        reportedRefusal(error, watching.onFault)
        end()
      })
      const start = performance.now()
      const news = await changedAnswers(calls, await watching.identify(), watching)
      const now = performance.now()
      if (news !== '' || now - spokeAt > HEARTBEAT_MS) {
        spokeAt = now
        yield news || HEARTBEAT
      }
      await sleep(restAfter(now - start), undefined, { signal })
      await change
    }
  } catch (error) {
    // The stream ends. Opening it again is refused with the reason, if that still holds.
    if (!signal.aborted) reportedRefusal(error, watching.onFault)
  }
}

async function changedAnswers(
  calls: readonly Watched[],
  visitor: Visitor,
  { request, onFault }: Watching,
): Promise<string> {
  const caller = callerOf(visitor, request)
  let events = ''
  for (const [index, call] of calls.entries()) {
    // With its signal ended, a call that could wait answers at once.
    // Enforces read-only on a command that opens its own transactions.
    const terms = { waitSignal: AbortSignal.abort(), readOnly: call.command.kind === 'outside' }
    const response = await caller
      .call(call.command.name, call.args, terms)
      .then(answerResponse, (error: unknown) => {
        const refusal = reportedRefusal(error, onFault)
        // A host's own login may still vouch for an actor who was deactivated.
        if (refusal.code === 'unauthenticated') throw refusal
        return refusalResponse(refusal)
      })
    const body = await response.text()
    const seen = fingerprint(body)
    if (seen === call.seen) continue

    call.seen = seen
    const { status, headers } = response
    const data = toJson({ index, status, type: headers.get('Content-Type'), body })
    events += `event: answer\ndata: ${data}\n\n`
  }
  return events
}
