import { existsSync, readFileSync, rmSync } from 'node:fs'
import * as z from 'zod'
import { parseJson } from '../../../domain/core/index.js'
import type { HandedTurn } from '../../../domain/dispatch/index.js'
import { ownPath, writeWhole } from './agents/own-files.js'

const keptSession = z.object({
  session: z.object({
    // It becomes an argument of the client.
    id: z.string().regex(/^\w[\w-]*$/),
    usage: z
      .object({
        input_tokens: z.number(),
        cached_tokens: z.number(),
        output_tokens: z.number(),
        cost_usd: z.number().optional(),
      })
      .optional(),
  }),
  /** In a topic, the last message that it was given. */
  seen: z.number(),
})

export type KeptSession = z.infer<typeof keptSession>

export function readSession(path: string): KeptSession | undefined {
  if (!existsSync(path)) return undefined
  return keptSession.safeParse(parseJson(readFileSync(path, 'utf8'))).data
}

export function keepSession(path: string, kept: KeptSession | undefined): void {
  if (kept) writeWhole(path, JSON.stringify(kept))
  else rmSync(path, { force: true })
}

/**
 * Which session answers in each topic. They are files on this machine, as the client's own records
 * are, so a worker that starts again finds them. Private messages have a session for each set of
 * parties, so a session has been given only what all the readers of its next reply may read.
 */
export class Sessions {
  /** `owner` tells apart the workspaces, agents, clients and folders of one user. */
  constructor(private readonly owner: readonly (string | number)[]) {}

  find(turn: HandedTurn): KeptSession | undefined {
    const path = this.pathOf(turn)
    return path === undefined ? undefined : readSession(path)
  }

  keep(turn: HandedTurn, kept: KeptSession | undefined): void {
    const path = this.pathOf(turn)
    if (path !== undefined) keepSession(path, kept)
  }

  private pathOf({ topic_id, messages }: HandedTurn): string | undefined {
    const hidden = messages.filter((message) => message.private)
    // Where not all the parties are named, two sets of them could look alike.
    if (hidden.some(({ to_more, author }) => to_more || author === null)) return undefined

    const parties = new Set(hidden.flatMap(({ author, to = [] }) => [author ?? '', ...to]))
    return ownPath('sessions', JSON.stringify([this.owner, topic_id, [...parties].sort()]))
  }
}
