import { setTimeout as sleep } from 'node:timers/promises'
import type { GetPromptResult, ListPromptsResult } from '@modelcontextprotocol/server'
import { RANGES } from '../../../domain/core/index.js'
import {
  type Caller,
  describeTools,
  type ListedTool,
  typedCall,
  type Workspace,
} from '../../../domain/workspace/index.js'
import type { PleachError } from '../../../ports/index.js'
import { protocolError } from './protocol-errors.js'

const RETRY_MS = 5000

/** What the server of either SDK has for telling its client. */
export interface Announcer {
  onclose?: (() => void) | undefined
  sendToolListChanged(): Promise<void>
  sendPromptListChanged(): Promise<void>
}

/** The skills of a workspace, as the description of the `Skill` tool and as prompts. */
export class SkillOffer {
  private readonly call: Workspace['call']

  private watching: Promise<void> | undefined

  constructor(
    private readonly server: Announcer,
    private readonly workspace: Caller,
    private readonly refusalOf: (error: unknown) => PleachError,
    private readonly host: { hangUp?: AbortSignal; keepOpenFor?: (work: Promise<unknown>) => void },
  ) {
    this.call = typedCall<never>((name, args, options) => workspace.call(name, args, options))
  }

  async listPrompts(cursor: string | undefined): Promise<ListPromptsResult> {
    const { skills, next } = await this.list(cursor).catch(this.refuse)
    const takes = [{ name: 'arguments', description: 'What to apply it to', required: false }]
    return {
      prompts: skills.map(({ name, description }) => ({ name, description, arguments: takes })),
      nextCursor: next && skills.at(-1)?.name,
    }
  }

  async getPrompt(params: {
    name: string
    arguments?: Record<string, string>
  }): Promise<GetPromptResult> {
    const { description, text } = await this.call('skill_prompt', {
      name: params.name,
      arguments: Object.values(params.arguments ?? {}).join(' '),
    }).catch(this.refuse)
    return { description, messages: [{ role: 'user', content: { type: 'text', text } }] }
  }

  /** A fault leaves the plain description: it shows as a refusal when the tool is called. */
  describe(tools: readonly ListedTool[]): Promise<ListedTool[]> {
    return describeTools(tools, this.workspace.commands, (name) =>
      this.whileWatching(() => this.workspace.call(name)).catch(
        (error: unknown) => void this.refusalOf(error),
      ),
    )
  }

  /** From now on, tells the client when a skill has come or gone. */
  watch(): Promise<void> {
    return (this.watching ??= this.start())
  }

  private readonly refuse = (error: unknown): never => {
    throw protocolError(this.refusalOf(error))
  }

  private async start(): Promise<void> {
    const { hangUp } = this.host
    if (hangUp?.aborted) return

    const closed = new AbortController()
    const { onclose } = this.server
    this.server.onclose = () => {
      closed.abort()
      onclose?.()
    }
    const first = await this.call('skill_watch').catch(
      (error: unknown) => void this.refusalOf(error),
    )
    void this.follow(
      first?.stamp,
      AbortSignal.any(hangUp ? [closed.signal, hangUp] : [closed.signal]),
    )
  }

  private list(after?: string) {
    return this.whileWatching(() => this.call('skill_list', { after }))
  }

  /** The watch comes first, so that no change falls between the two. */
  private whileWatching<T>(list: () => Promise<T>): Promise<T> {
    const listing = this.watch().then(list)
    this.host.keepOpenFor?.(listing)
    return listing
  }

  private async follow(first: string | undefined, signal: AbortSignal): Promise<void> {
    for (let known = first; !signal.aborted;) {
      try {
        const { stamp } = await this.call(
          'skill_watch',
          { stamp: known, wait: RANGES.waitSeconds.most },
          { signal },
        )
        if (stamp === known || signal.aborted) continue
        known = stamp
        await Promise.all([this.server.sendToolListChanged(), this.server.sendPromptListChanged()])
      } catch (error) {
        if (!signal.aborted) this.refusalOf(error)
        await sleep(RETRY_MS, undefined, { signal, ref: false }).catch(() => undefined)
      }
    }
  }
}
