import { longestFit } from '../../core/index.js'
import { type Costs, costsOf } from './costs.js'
import { messageEntry, type Start, startOf, textFrom, topicEntry, WHOLE } from './entries.js'
import type {
  MessageRow,
  Page,
  PageMessage,
  PageRequest,
  PageTopic,
  TopicError,
  TopicWindow,
} from './page.js'

/** The steps in which a budget that works is looked for, and named. */
const BUDGET_STEP = 100
const MOST_STEPS = 1000

export type PagePlan = { readonly page: Page } | { readonly minChars: number }

/** Rows and a request in; out comes a page that fits and moves forward, or the budget for one. */
export function planPage(
  windows: readonly (TopicWindow | TopicError)[],
  request: PageRequest,
): PagePlan {
  const page = fill(windows, request)
  if (page) return { page }

  const least = Math.max(request.maxChars, fixedCost(windows, request, costsOf(request)))
  for (let steps = 1; steps <= MOST_STEPS; steps++) {
    const maxChars = (Math.floor(least / BUDGET_STEP) + steps) * BUDGET_STEP
    if (fill(windows, { ...request, maxChars })) return { minChars: maxChars }
  }
  throw new RangeError('No budget makes a page of these rows: the first one lacks its text.')
}

function fill(
  windows: readonly (TopicWindow | TopicError)[],
  request: PageRequest,
): Page | undefined {
  const costs = costsOf(request)
  // Every topic has its entry, so those are paid for first. The rest goes in the order asked.
  const spareAtStart = request.maxChars - fixedCost(windows, request, costs)
  let spare = spareAtStart
  let hasMoved = false

  const topics: (PageTopic | TopicError)[] = []
  for (const window of windows) {
    if ('error' in window) {
      topics.push(window)
      continue
    }

    const skipped = topicEntry(window, request, [])
    const own = costs.topic(skipped)
    const fitted: Fitted | undefined =
      fitWhole(window, request, costs, own + spare) ??
      // A message that a page of its own could hold is left for that page, in one piece.
      (hasMoved && fitWhole(window, request, costs, own + spareAtStart)
        ? undefined
        : fitClipped(window, request, costs, own + spare))
    if (!fitted && !hasMoved && window.rows.length > 0) return undefined

    const topic = fitted?.topic ?? skipped
    spare -= (fitted?.cost ?? own) - own
    hasMoved ||= fitted !== undefined
    topics.push(
      request.order === 'asc' ? { ...topic, messages: topic.messages.toReversed() } : topic,
    )
  }

  if (spare < 0) return undefined
  const truncated = topics.some((topic) => 'budget_limited' in topic)
  return { topics, truncated, max_chars: request.maxChars }
}

function fixedCost(
  windows: readonly (TopicWindow | TopicError)[],
  request: PageRequest,
  costs: Costs,
): number {
  return windows.reduce(
    (sum, window) =>
      sum + costs.topic('error' in window ? window : topicEntry(window, request, [])),
    costs.page,
  )
}

interface Fitted {
  readonly topic: PageTopic
  readonly cost: number
}

/** As many messages as fit to their ends, if any does. */
function fitWhole(
  window: TopicWindow,
  request: PageRequest,
  costs: Costs,
  room: number,
): Fitted | undefined {
  const messages: PageMessage[] = []
  const sums = [0]
  for (const row of window.rows.slice(0, request.limit)) {
    const { start, text } = rest(row, messages.length === 0, request)
    const used = sums.at(-1) ?? 0
    if (start.offset + text.length < row.length || used + text.length > room) break

    const message = messageEntry(row, start, text)
    messages.push(message)
    sums.push(used + costs.message(message))
  }

  // From the most down, because the entry of a finished topic is shorter than one that goes on.
  for (let count = messages.length; count > 0; count--) {
    const used = sums[count] ?? 0
    if (used > room) continue
    const topic = topicEntry(window, request, messages.slice(0, count))
    const cost = used + costs.topic(topic)
    if (cost <= room) return { topic, cost }
  }
  return undefined
}

/** As much of the first message as fits, if any of it does. */
function fitClipped(
  window: TopicWindow,
  request: PageRequest,
  costs: Costs,
  room: number,
): Fitted | undefined {
  const [row] = window.rows
  if (!row || room <= 0) return undefined

  const { start, text } = rest(row, true, request)
  const priced = (content: string): Fitted => {
    const message = messageEntry(row, start, content)
    const topic = topicEntry(window, request, [message])
    return { topic, cost: costs.topic(topic) + costs.message(message) }
  }
  const content = longestFit(text.slice(0, room + 2), (part) => priced(part).cost <= room)
  return content === '' ? undefined : priced(content)
}

function rest(
  row: MessageRow,
  isFirst: boolean,
  request: PageRequest,
): { start: Start; text: string } {
  const start = isFirst ? startOf(row, request) : WHOLE
  const { offset, text } = textFrom(row, start)
  return { start: { offset, restarted: start.restarted }, text }
}
