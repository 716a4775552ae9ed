import type { CallToolResult } from '@modelcontextprotocol/server'
import { RANGES, VERSION } from '../../../domain/core/index.js'
import {
  type Caller,
  callTool,
  listTools,
  reportedRefusal,
  toolReply,
  toRefusal,
} from '../../../domain/workspace/index.js'
import { connectionOf } from '../kit/client-terms.js'
import { anyOf } from '../kit/signals.js'
import { type Question, questionAbout } from './approval.js'
import { CHANNEL_CAPABILITY } from './channel.js'
import { instructionsFor } from './instructions.js'
import type { McpOptions } from './options.js'
import { refuseCursor } from './protocol-errors.js'
import { ResourceOffer } from './resources.js'
import { type Announcer, SkillOffer } from './skills.js'

// The tools, prompts and resources, for every revision. It loads no SDK: `server.ts` and
// `sdk-1-server.ts` each hand it the requests of theirs.

export const SERVER_INFO = { name: 'pleach', version: VERSION }

export interface ToolRequest {
  readonly name: string
  readonly arguments?: Record<string, unknown>
}

/** What is known of a request beside its parameters. */
export interface Exchange {
  readonly signal: AbortSignal
  /** What the client calls itself. */
  readonly clientName: string | undefined
  readonly showsForms: boolean
}

/** Sends the form to the client as a request of the server's, and gives the reply. */
export type Elicit = (
  form: Question['form'],
  options: { signal: AbortSignal; timeout: number },
) => Promise<unknown>

/** As much of a listed tool as both SDKs' types agree on. */
type Tool = { name: string; inputSchema: { type: 'object' } }

interface Introduction {
  readonly capabilities: {
    tools: { listChanged: boolean }
    prompts?: { listChanged: boolean }
    resources: Record<string, never>
    experimental?: typeof CHANNEL_CAPABILITY
  }
  readonly instructions: string
}

export function introduction(workspace: Caller, options: McpOptions): Introduction {
  const listChanged = !options.stateless
  return {
    capabilities: {
      tools: { listChanged },
      ...(hasSkills(workspace) && { prompts: { listChanged } }),
      resources: {},
      ...(options.channel && { experimental: CHANNEL_CAPABILITY }),
    },
    instructions: instructionsFor({ ...options, ...connectionOf(options) }),
  }
}

/** What one connection is offered. */
export class Offer {
  readonly resources: ResourceOffer
  readonly skills: SkillOffer | undefined

  constructor(
    server: Announcer,
    private readonly workspace: Caller,
    private readonly options: McpOptions,
  ) {
    const host = options.stateless ? { hangUp: AbortSignal.abort() } : options
    this.resources = new ResourceOffer(workspace, this.refusalOf)
    this.skills = hasSkills(workspace)
      ? new SkillOffer(server, workspace, this.refusalOf, host)
      : undefined
  }

  async listTools(cursor: string | undefined): Promise<{ tools: Tool[] }> {
    refuseCursor(cursor)
    const tools = listTools(this.workspace.commands, connectionOf(this.options))
    return { tools: (await this.skills?.describe(tools)) ?? tools }
  }

  /** If the call is parked and the client `showsForms`, it gives what to ask its person. */
  async callTool(
    request: ToolRequest,
    { signal, clientName, showsForms }: Exchange,
  ): Promise<{ result: CallToolResult; question?: Question }> {
    const { approver } = this.options
    // Not awaited first: a host that closes the workspace only waits for calls that have begun.
    const watching = this.skills?.watch()

    const terms = connectionOf(this.options, clientName)
    let question: Question | undefined
    const result = await this.resultOf(() =>
      callTool(this.workspace, request.name, request.arguments, terms, signal).catch(
        async (error: unknown) => {
          if (approver && showsForms)
            question = await questionAbout(toRefusal(error), approver, this.refusalOf)
          throw error
        },
      ),
    )
    await watching
    return { result, question }
  }

  /** Up to 2025-11-25, the call stays open while its person is asked. */
  async callAndElicit(
    request: ToolRequest,
    exchange: Exchange,
    elicit: Elicit,
  ): Promise<CallToolResult> {
    const { result, question } = await this.callTool(request, exchange)
    if (!question) return result

    const { approver, hangUp } = this.options
    const timeout = approver?.timeoutMs ?? RANGES.waitSeconds.most * 1000
    const asking = anyOf([exchange.signal, hangUp])
    const reply = await elicit(question.form, { signal: asking.signal, timeout }).catch(
      () => undefined,
    )
    asking.end()
    return this.settle(question, reply)
  }

  settle(question: Question, reply: unknown): Promise<CallToolResult> {
    const settling = this.resultOf(() => question.settle(reply))
    this.options.keepOpenFor?.(settling)
    return settling
  }

  private async resultOf(call: () => Promise<unknown>): Promise<CallToolResult> {
    const { text, isError } = await toolReply(call, this.options.onFault)
    return { content: [{ type: 'text', text }], ...(isError && { isError }) }
  }

  private readonly refusalOf = (error: unknown) => reportedRefusal(error, this.options.onFault)
}

function hasSkills({ commands }: Caller): boolean {
  return commands.some(({ name }) => name === 'skill_prompt')
}
