import { PassThrough, Readable, Writable } from 'node:stream'
import { setImmediate as nextTurn } from 'node:timers/promises'
import type {
  ClientContext,
  NewSessionResponse,
  SessionUpdate,
} from '@agentclientprotocol/sdk/unstable'
import { LIMITS } from '../../../../domain/core/index.js'
import { SERVER_NAME } from '../../kit/client-rights.js'
import type { Job } from './client.js'
import type { Transcript } from './transcript.js'

const DENIAL = /denied by policy/i
const OUTSIDE = /^Path not in workspace: Attempted path "(.*?)"/

/** One prompt over the Agent Client Protocol, with "no" to every question. */
export class AcpTurn {
  readonly input = new PassThrough()
  readonly over = new AbortController()
  private readonly output = new PassThrough()
  /** A session that is loaded replays its history first. */
  private hasPrompted = false
  private saying = ''

  constructor(
    private readonly job: Job,
    private readonly transcript: Transcript,
  ) {
    void this.connect()
      .catch((error: unknown) => (transcript.error = String(error)))
      .finally(() => this.over.abort())
  }

  read(message: unknown): void {
    if (message !== undefined) this.output.write(`${JSON.stringify(message)}\n`)
  }

  private async connect(): Promise<void> {
    // Only its unstable part has the usage.
    const { client, ndJsonStream, RequestError } = await import('@agentclientprotocol/sdk/unstable')
    await client()
      .onNotification('session/update', ({ params }) => this.follow(params.update))
      .onRequest('session/request_permission', ({ params }) => {
        this.transcript.wasDenied(params.toolCall.title ?? 'a call')
        return { outcome: { outcome: 'cancelled' } }
      })
      .connectWith(ndJsonStream(Writable.toWeb(this.input), Readable.toWeb(this.output)), (agent) =>
        this.converse(agent),
      )
      .catch((error: unknown) => {
        if (!(error instanceof RequestError)) throw error
        const details = error.data === undefined ? '' : ` ${JSON.stringify(error.data)}`
        this.transcript.error = `${error.message}${details} (status ${error.code})`
      })
  }

  private async converse(agent: ClientContext): Promise<void> {
    const { job, transcript } = this
    await agent.request('initialize', { protocolVersion: 1, clientCapabilities: {} })
    const sessionId = await this.open(agent)
    transcript.sessionId = sessionId

    // An answer can overtake the updates that came before it.
    await nextTurn()
    this.hasPrompted = true
    const { stopReason, usage } = await agent.request('session/prompt', {
      sessionId,
      prompt: [{ type: 'text', text: job.prompt }],
    })
    await nextTurn()

    this.endMessage()
    transcript.hasFinished = true
    if (stopReason !== 'end_turn') transcript.error = `It stopped early (${stopReason}).`
    if (!usage) return
    transcript.usage = {
      input_tokens: usage.inputTokens,
      cached_tokens: usage.cachedReadTokens ?? 0,
      output_tokens: usage.outputTokens + (usage.thoughtTokens ?? 0),
    }
  }

  private async open(agent: ClientContext): Promise<string> {
    const { cwd, sessionId, server, env } = this.job
    // Gemini CLI expands variables in these values.
    const variables = server.variables.map((name) => ({
      name,
      value: (env[name] ?? '').replaceAll('$', '\\$'),
    }))
    const mcpServers = [
      { name: SERVER_NAME, command: server.command, args: [...server.args], env: variables },
    ]
    if (sessionId === undefined) {
      const opened: NewSessionResponse = await agent.request('session/new', { cwd, mcpServers })
      return opened.sessionId
    }
    await agent.request('session/load', { sessionId, cwd, mcpServers })
    return sessionId
  }

  private follow(update: SessionUpdate): void {
    if (!this.hasPrompted) return
    const kind = update.sessionUpdate
    if (kind === 'agent_message_chunk' && update.content.type === 'text') {
      if (this.saying.length <= LIMITS.text.max) this.saying += update.content.text
    } else if (kind === 'agent_thought_chunk' && update._meta?.retry) {
      this.saying = ''
    } else if (kind === 'tool_call') {
      this.endMessage()
      this.transcript.called(update.title)
    } else if (kind === 'tool_call_update' && update.status === 'failed') {
      this.endMessage()
      const why = (update.content ?? [])
        .map((part) =>
          part.type === 'content' && part.content.type === 'text' ? part.content.text : '',
        )
        .join(' ')
      const [, path] = OUTSIDE.exec(why) ?? []
      if (path !== undefined) this.transcript.wasDenied('Reaching', path)
      else if (DENIAL.test(why)) this.transcript.wasDenied(why)
    }
  }

  private endMessage(): void {
    this.transcript.said(this.saying)
    this.saying = ''
  }
}
