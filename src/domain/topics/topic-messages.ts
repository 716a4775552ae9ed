import * as z from 'zod'
import { PleachError } from '../../ports/index.js'
import { budgetTooSmall, damagedCursor, defineCommand, field, LIMITS } from '../core/index.js'
import { type Cursor, decodeCursor } from './paging/cursor.js'
import { renderPage } from './paging/markdown.js'
import type { Page, PageRequest } from './paging/page.js'
import { planPage } from './paging/plan-page.js'
import { loadWindows } from './windows.js'

export const readMessages = defineCommand({
  name: 'topic_messages',
  description:
    'Read topics from the newest message back, within max_chars and losing nothing. ' +
    'To go on, make the call on a "More:" line as it stands. In JSON, while has_more, pass ' +
    'next_cursor, next_offset, newest_message_id and any next_content_offset as cursor, offset, ' +
    'max_message_id and content_offset. A message too long for a page comes in fragments.',
  group: 'topics',
  input: () => ({
    topic_ids: field.idList(
      '"12" or "12,45", up to 20. Each topic is paged by itself',
      LIMITS.topics,
    ),
    offset: z.int().min(0).default(0).describe('Messages back from the newest'),
    cursor: z.string().optional().describe('next_cursor of the page before; one topic only'),
    limit: field.pageRows('Messages per topic'),
    order: z.enum(['asc', 'desc']).default('asc').describe('Order of the messages within the page'),
    max_message_id: field.id('Only messages up to this id').optional(),
    content_offset: z.int().min(0).default(0).describe('Where to go on in a clipped message'),
    include_system: field.flag('Also give notices').default(false),
    max_chars: field.maxChars(),
    format: field.format(),
  }),
  kind: 'read',
  async run(input, scope): Promise<Page | string> {
    const { topic_ids, offset, limit, order, format } = input
    if (topic_ids.length > 1 && (input.cursor !== undefined || input.content_offset > 0)) {
      throw new PleachError(
        'invalid',
        'A cursor or content_offset belongs to one topic. Go on with each topic in a call of its own.',
      )
    }

    const request: PageRequest = {
      offset,
      limit,
      order,
      format,
      maxChars: input.max_chars,
      includeSystem: input.include_system,
      contentOffset: input.content_offset,
      cursor: input.cursor === undefined ? undefined : requireCursor(input.cursor),
    }
    const plan = planPage(
      await loadWindows(scope, topic_ids, request, input.max_message_id),
      request,
    )
    if ('minChars' in plan) throw budgetTooSmall(plan.minChars)
    return format === 'json' ? plan.page : renderPage(plan.page, request)
  },
})

function requireCursor(text: string): Cursor {
  const cursor = decodeCursor(text)
  // A stored topic's numbers are whole and start at 1.
  if (cursor && Object.values(cursor).every((part) => Number.isSafeInteger(part) && part > 0))
    return cursor
  throw damagedCursor()
}
