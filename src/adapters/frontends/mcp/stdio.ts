import { setImmediate as nextTurn } from 'node:timers/promises'
import { inspect } from 'node:util'
import { serveStdio as serveEitherEra } from '@modelcontextprotocol/server/stdio'
import { type Caller, typedCall } from '../../../domain/workspace/index.js'
import { PleachError } from '../../../ports/index.js'
import { logFault } from '../kit/fault-log.js'
import { serveChannel } from './channel.js'
import { LineTransport } from './line-transport.js'
import { OpenQuestions } from './open-questions.js'
import { checkOptions, type McpOptions } from './options.js'
import { type Connection, serverFor } from './server.js'

/** Serves until standard input closes. `warmUp` runs once a client is there, and may fail. */
export async function serveStdio(
  workspace: Caller,
  options: McpOptions,
  warmUp: () => Promise<void>,
): Promise<void> {
  checkOptions('pleach mcp', workspace, options)

  const hangUp = new AbortController()
  let unfinished = Promise.resolve()
  const served: McpOptions = {
    ...options,
    hangUp: hangUp.signal,
    keepOpenFor(work) {
      unfinished = Promise.allSettled([unfinished, work]).then(() => undefined)
    },
    onFault: logFault,
  }
  const questions = new OpenQuestions(options.approver?.timeoutMs)
  let channel: Promise<void> | undefined

  const serverOf = ({ era }: Pick<Connection, 'era'>) => {
    const server = serverFor(workspace, served, { era, questions })
    server.onerror = report
    server.oninitialized = () => {
      warmUp().catch(report)
      if (!options.channel) return
      const call = typedCall<never>(workspace.call.bind(workspace))
      channel ??= serveChannel(server, call, hangUp.signal, report)
    }
    // It has no handshake to wait for, so this follows its first answer.
    if (era === 'modern')
      setImmediate(() => {
        if (!hangUp.signal.aborted) warmUp().catch(report)
      })
    return server
  }

  const transport = new LineTransport(process.stdin, process.stdout)
  // 2026-07-28 forbids a notification that nobody asked for, so a client is made to fall back.
  if (options.channel) await serverOf({ era: 'legacy' }).connect(transport)
  else serveEitherEra(serverOf, { transport, onerror: report })

  await transport.ended
  // The last lines are still on their way to their handlers.
  await nextTurn()
  hangUp.abort()
  await channel
  await unfinished
}

function report(error: unknown): void {
  process.stderr.write(`pleach: ${error instanceof Error ? error.message : inspect(error)}\n`)
  if (error instanceof PleachError && error.code === 'internal') logFault(error.cause ?? error)
}
