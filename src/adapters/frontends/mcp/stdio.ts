import { inspect } from 'node:util'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import { LIMITS } from '../../../domain/core/index.js'
import { type Caller, typedCall } from '../../../domain/workspace/index.js'
import { PleachError } from '../../../ports/index.js'
import { logFault } from '../kit/fault-log.js'
import { serveChannel } from './channel.js'
import { createMcpServer, type McpOptions } from './server.js'

/** The transport hangs up on a longer line. Up to here, what is too large is refused by name. */
const LONGEST_LINE = LIMITS.request.max * 4

/** Serves until standard input closes. `warmUp` runs once a client is there, and may fail. */
export async function serveStdio(
  workspace: Caller,
  options: McpOptions,
  warmUp: () => Promise<void>,
): Promise<void> {
  const report = (text: string) => process.stderr.write(`pleach: ${text}\n`)
  const hangUp = new AbortController()
  let unfinished = Promise.resolve()
  const server = createMcpServer(workspace, {
    ...options,
    hangUp: hangUp.signal,
    keepOpenFor(work) {
      unfinished = Promise.allSettled([unfinished, work]).then(() => undefined)
    },
    onFault: logFault,
  })
  server.onerror = (error) => report(error.message)
  const reportError = (error: unknown): void => {
    report(error instanceof Error ? error.message : inspect(error))
    if (error instanceof PleachError && error.code === 'internal') logFault(error.cause ?? error)
  }
  let channel: Promise<void> | undefined
  server.oninitialized = () => {
    warmUp().catch(reportError)
    if (options.channel)
      channel ??= serveChannel(
        server,
        typedCall<never>(workspace.call.bind(workspace)),
        hangUp.signal,
        reportError,
      )
  }

  const ended = new Promise<void>((resolve) => {
    server.onclose = resolve
    process.stdin.once('end', resolve)
  })
  await server.connect(
    new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: LONGEST_LINE }),
  )
  await ended
  hangUp.abort()
  await channel
  await unfinished
}
