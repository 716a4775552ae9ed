import { moreLine, type Scope } from '../core/index.js'
import { PUBLIC } from './messages.js'
import { renderPage } from './paging/markdown.js'
import type { PageRequest } from './paging/page.js'
import { planPage } from './paging/plan-page.js'
import { loadWindows } from './windows.js'

const MESSAGES = 20

/**
 * The newest public messages, as a page of `topic_messages`; nothing if there are none. A prompt
 * reaches a reviewer, a log and a report, so it holds no private one.
 * Where no page fits `maxChars`, it is only a heading and the call that reads them.
 */
export async function topicEnd(
  scope: Scope,
  topicId: number,
  maxChars: number,
): Promise<string | undefined> {
  const request: PageRequest = {
    offset: 0,
    limit: MESSAGES,
    order: 'asc',
    format: 'markdown',
    maxChars,
    includeSystem: false,
    contentOffset: 0,
  }
  const windows = await loadWindows(scope, [topicId], request, undefined, [PUBLIC])
  if (!windows.some((window) => 'rows' in window && window.rows.length > 0)) return undefined

  const plan = planPage(windows, request)
  if ('page' in plan) return renderPage(plan.page, request)
  return `## Topic ${topicId}: its messages are left out\n${moreLine('topic_messages', { topic_ids: String(topicId) })}`
}
