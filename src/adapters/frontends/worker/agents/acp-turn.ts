import { PassThrough } from 'node:stream'
import * as z from 'zod'
import { LIMITS } from '../../../../domain/core/index.js'
import { SERVER_NAME } from '../../kit/client-rights.js'
import type { Job } from './client.js'
import type { Transcript } from './transcript.js'

const NO_SUCH_METHOD = -32601
const DENIAL = /denied by policy/i
const OUTSIDE = /^Path not in workspace: Attempted path "(.*?)"/

const message = z.object({
  id: z.union([z.string(), z.number()]).optional(),
  method: z.string().optional(),
  params: z.unknown().optional(),
  result: z.unknown().optional(),
  error: z
    .object({ code: z.number(), message: z.string(), data: z.unknown().optional() })
    .optional(),
})

const text = z.object({ text: z.string().default('') })
const titled = z.object({ title: z.string().default('') })

const notice = z.object({
  update: z.discriminatedUnion('sessionUpdate', [
    z.object({ sessionUpdate: z.literal('agent_message_chunk'), content: text }),
    z.object({
      sessionUpdate: z.literal('agent_thought_chunk'),
      _meta: z.object({ retry: z.boolean().optional() }).optional(),
    }),
    titled.extend({ sessionUpdate: z.literal('tool_call') }),
    z.object({
      sessionUpdate: z.literal('tool_call_update'),
      status: z.literal('failed'),
      content: z.array(z.object({ content: text })),
    }),
  ]),
})

const question = z.object({ toolCall: titled })
const opened = z.object({ sessionId: z.string() })

const ending = z.object({
  stopReason: z.string(),
  usage: z
    .object({
      inputTokens: z.number(),
      outputTokens: z.number(),
      cachedReadTokens: z.number().default(0),
      thoughtTokens: z.number().default(0),
    })
    .optional(),
})

/** One prompt over the Agent Client Protocol: three calls in a row, and "no" to every question. */
export class AcpTurn {
  readonly input = new PassThrough()
  readonly over = new AbortController()
  private onResult: (result: unknown) => void = () => undefined
  private calls = 0
  /** A session that is loaded replays its history first. */
  private hasPrompted = false
  private saying = ''

  constructor(
    private readonly job: Job,
    private readonly transcript: Transcript,
  ) {
    this.call('initialize', { protocolVersion: 1, clientCapabilities: {} }, () => this.open())
  }

  read(line: unknown): void {
    const { id, method, params, result, error } = message.safeParse(line).data ?? {}
    if (method === 'session/update') this.follow(notice.safeParse(params).data?.update)
    else if (method !== undefined && id !== undefined) this.refuse(id, method, params)
    else if (id === this.calls && error) this.fail(error)
    else if (id === this.calls) this.onResult(result)
  }

  private open(): void {
    const { cwd, sessionId, server, env } = this.job
    // Gemini CLI expands variables in these values.
    const variables = server.variables.map((name) => ({
      name,
      value: (env[name] ?? '').replaceAll('$', '\\$'),
    }))
    const mcpServers = [
      { name: SERVER_NAME, command: server.command, args: server.args, env: variables },
    ]
    if (sessionId !== undefined)
      this.call('session/load', { sessionId, cwd, mcpServers }, () => this.prompt(sessionId))
    else
      this.call('session/new', { cwd, mcpServers }, (result) =>
        this.prompt(opened.safeParse(result).data?.sessionId),
      )
  }

  private prompt(sessionId: string | undefined): void {
    this.transcript.sessionId = sessionId
    this.hasPrompted = true
    const prompt = [{ type: 'text', text: this.job.prompt }]
    this.call('session/prompt', { sessionId, prompt }, (result) => this.finish(result))
  }

  private follow(update: z.infer<typeof notice>['update'] | undefined): void {
    if (!this.hasPrompted) return
    switch (update?.sessionUpdate) {
      case 'agent_message_chunk':
        if (this.saying.length <= LIMITS.text.max) this.saying += update.content.text
        return
      case 'agent_thought_chunk':
        if (update._meta?.retry) this.saying = ''
        return
      case 'tool_call':
        this.endMessage()
        return this.transcript.called(update.title)
      case 'tool_call_update': {
        this.endMessage()
        const why = update.content.map(({ content }) => content.text).join(' ')
        const [, path] = OUTSIDE.exec(why) ?? []
        if (path !== undefined) this.transcript.wasDenied('Reaching', path)
        else if (DENIAL.test(why)) this.transcript.wasDenied(why)
        return
      }
      case undefined:
        return
    }
  }

  private refuse(id: string | number, method: string, params: unknown): void {
    if (method !== 'session/request_permission')
      return this.send({ id, error: { code: NO_SUCH_METHOD, message: 'Method not found' } })

    this.transcript.wasDenied(question.safeParse(params).data?.toolCall.title ?? 'a call')
    this.send({ id, result: { outcome: { outcome: 'cancelled' } } })
  }

  private finish(result: unknown): void {
    const { stopReason = 'unknown', usage } = ending.safeParse(result).data ?? {}
    this.endMessage()
    if (stopReason !== 'end_turn') this.transcript.error = `It stopped early (${stopReason}).`
    if (usage) {
      this.transcript.usage = {
        input_tokens: usage.inputTokens,
        cached_tokens: usage.cachedReadTokens,
        output_tokens: usage.outputTokens + usage.thoughtTokens,
      }
    }
    this.over.abort()
  }

  private fail({
    code,
    message: words,
    data,
  }: {
    code: number
    message: string
    data?: unknown
  }): void {
    const details = data === undefined ? '' : ` ${JSON.stringify(data)}`
    this.transcript.error = `${words}${details} (status ${code})`
    this.over.abort()
  }

  private endMessage(): void {
    this.transcript.said(this.saying)
    this.saying = ''
  }

  private call(method: string, params: object, onResult: (result: unknown) => void): void {
    this.onResult = onResult
    this.send({ id: ++this.calls, method, params })
  }

  private send(body: object): void {
    this.input.write(`${JSON.stringify({ jsonrpc: '2.0', ...body })}\n`)
  }
}
