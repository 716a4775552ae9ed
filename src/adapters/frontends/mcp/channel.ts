import { setTimeout as sleep } from 'node:timers/promises'
import type { Notification } from '@modelcontextprotocol/server'
import { SESSION_RENEW_MS } from '../../../domain/dispatch/index.js'
import type { Workspace } from '../../../domain/workspace/index.js'
import { newMessages } from '../kit/follow.js'

export const CHANNEL_CAPABILITY = { 'claude/channel': {} }

export const CHANNEL_INSTRUCTIONS =
  'Messages of your session topic are pushed to you. To answer one, call task_next and then task_finish.'

const RETRY_MS = 2000

/** Keeps the agent's session topic live, and pushes its messages, until the signal ends it. */
export async function serveChannel(
  server: { notification(notification: Notification): Promise<void> },
  call: Workspace['call'],
  signal: AbortSignal,
  report: (error: unknown) => void,
): Promise<void> {
  let after_id: number | undefined
  while (!signal.aborted) {
    try {
      const { actor } = await call('whoami')
      if (actor.kind !== 'agent') {
        const advice = 'Start the server with --as and the name of an agent.'
        return report(new Error(`${actor.name} is a person, so has no session topic. ${advice}`))
      }
      const session = await call('session_mark')
      const topic_id = session.topic_id ?? 0
      // What came while it was away waits as a turn, which the brief shows.
      after_id ??= session.newest_message_id ?? 0

      const follow = { topic_id, after_id, include_system: false }
      for (const { id, author, author_id, content } of await newMessages(
        call,
        follow,
        SESSION_RENEW_MS / 1000,
        signal,
      )) {
        const meta = { topic_id: String(topic_id), message_id: String(id), author: author ?? '' }
        if (author_id !== actor.id)
          await server.notification({
            method: 'notifications/claude/channel',
            params: { content, meta },
          })
        after_id = id
      }
    } catch (error) {
      report(error)
      await sleep(RETRY_MS, undefined, { signal }).catch(() => undefined)
    }
  }
  await call('session_mark', { live: false }).catch(report)
}
