import { PleachError } from '../../src/composition/index.js'
import { LINE_BREAKS } from './paging-inputs.js'
import { continuation } from './topic-team.js'

export const ANY_BREAK = new RegExp(LINE_BREAKS.join('|'))
const QUOTED_BREAK = new RegExp(`(${ANY_BREAK.source})> `, 'g')
const MORE = 'More: topic_messages '

/** One call as a client sees it: the text sent, and entries of one shape for both formats. */
export async function ask(workspace, args) {
  const answer = await workspace.call('topic_messages', args).catch((error) => error)
  if (answer instanceof PleachError) return { sent: wire(answer), refusal: answer }
  if (answer instanceof Error) throw answer

  const isText = typeof answer === 'string'
  const entries = isText ? parseMarkdown(answer) : answer.topics.map((one) => fromJson(one, args))
  for (const entry of entries) if (args.order !== 'desc') entry.messages?.reverse()
  return { sent: isText ? answer : wire(answer), entries, truncated: answer.truncated }
}

/** The same, with the budget raised when it is refused as too small. */
export async function askUntilPage(workspace, args) {
  const first = await ask(workspace, args)
  if (!first.refusal) return first

  const second = await ask(workspace, { ...args, max_chars: first.refusal.min_chars })
  if (second.refusal) throw first.refusal
  return second
}

function wire(value) {
  return JSON.stringify(value).replace(/[\x7f-\x9f\u2028\u2029]/g, '\\uXXXX')
}

function fromJson(entry, args) {
  if (entry.error) return entry
  return {
    ...entry,
    messages: entry.messages.map((message) => ({
      id: message.id,
      content: message.content,
      start: message.content_offset ?? 0,
      length: message.content_length ?? message.content.length,
      restarted: /starts again/.test(message.clip_notice ?? ''),
    })),
    limited: entry.budget_limited === true,
    skipped: entry.skipped_reason !== undefined,
    more: entry.has_more ? { ...args, ...continuation(entry) } : undefined,
  }
}

function parseMarkdown(text) {
  const entries = []
  for (const block of text.split('\n\n')) {
    if (block.startsWith('## ')) entries.push(parseTopicHeader(block))
    else if (block.startsWith(MORE)) entries.at(-1).more = JSON.parse(block.slice(MORE.length))
    else entries.at(-1).messages.push(parseMessage(block))
  }
  return entries
}

function parseTopicHeader(line) {
  const topic_id = Number(/\d+/.exec(line)[0])
  const counts = /: (\d+) of (\d+) messages, (\d+) of (\d+) characters(.*)$/.exec(line)
  if (!counts) return { topic_id, error: line }

  const [returned_count, total_count, returned_chars, total_chars] = counts.slice(1).map(Number)
  const flags = { limited: counts[5] !== '', skipped: counts[5].includes('skipped') }
  return {
    topic_id,
    returned_count,
    total_count,
    returned_chars,
    total_chars,
    ...flags,
    messages: [],
  }
}

function parseMessage(block) {
  const [, id, header, body] = /^### \[(\d+)\]([^\n]*)\n> (.*)$/s.exec(block)
  const content = body.replace(QUOTED_BREAK, '$1')
  const [, start = 0, length = content.length] = /characters (\d+)-\d+ of (\d+)/.exec(header) ?? []
  const restarted = header.includes('starts again')
  return { id: Number(id), content, start: Number(start), length: Number(length), restarted }
}
