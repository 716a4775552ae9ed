import { setTimeout as sleep } from 'node:timers/promises'
import { inspect } from 'node:util'
import { setFlagsFromString } from 'node:v8'
import type { ServeRequest, Target } from '../adapters/cli/host.js'
import { listen } from '../adapters/http/listen.js'
import { PleachError } from '../domain/commands/refusal.js'
import { toJson } from '../domain/text/json.js'
import { isoTime } from '../domain/text/words.js'
import { toRefusal } from '../domain/workspace/refusals.js'
import type { Workspace } from '../domain/workspace/workspace.js'
import { createHttpHandler } from './http.js'
import { openAsOwner } from './program-workspace.js'

/** Another process may add timed work at any moment. */
const TICK_MS = 1000

export async function serve(
  target: Target,
  { host, port, allowedHosts, requestsPerSecond, onReady }: ServeRequest,
): Promise<void> {
  if (target.door)
    throw new PleachError(
      'invalid',
      'A server needs a store, not another server. Give --store, and leave out --profile and PLEACH_URL.',
    )

  // Left alone, V8 lets the garbage of requests grow to several times what is in use.
  setFlagsFromString('--heap-growing-percent=30')

  const log = (entry: object) =>
    void process.stderr.write(`${toJson({ time: isoTime(Date.now()), ...entry })}\n`)
  const onFault = (cause: unknown) =>
    log({
      fault: process.env.PLEACH_DEBUG
        ? inspect(cause)
        : cause instanceof Error
          ? cause.stack?.split('\n').slice(1).join('\n')
          : '',
    })
  const closing = new AbortController()
  const stop = () => closing.abort()
  process.getBuiltinModule('node:events').setMaxListeners(0, closing.signal)

  const opened = openAsOwner(target, (path) => log({ event: `Created a workspace in ${path}` }))
  try {
    const workspace = await opened.open()
    const door = createHttpHandler({
      workspace,
      allowedHosts: [host, ...allowedHosts],
      requestsPerSecond,
      closing: closing.signal,
      log,
      onFault,
    })
    const server = await listen(door, host, port)
    process.once('SIGTERM', stop).once('SIGINT', stop)
    try {
      onReady({ url: server.url, setup_token: (await workspace.call('setup_begin')).token })
      await keepTicking(workspace, closing.signal, log)
    } finally {
      await server.close()
    }
  } finally {
    await opened.close()
  }
}

async function keepTicking(
  workspace: Workspace,
  signal: AbortSignal,
  log: (entry: object) => void,
): Promise<void> {
  for (let problem = ''; !signal.aborted;) {
    const now = await workspace.tick().then(
      () => '',
      (error: unknown) => toRefusal(error).message,
    )
    if (now !== problem) log(now === '' ? { event: 'The store is back.' } : { error: now })
    problem = now
    await sleep(TICK_MS, undefined, { signal }).catch(() => undefined)
  }
}
