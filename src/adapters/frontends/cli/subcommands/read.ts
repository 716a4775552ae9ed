import { counted, isRecord, parseJson, RANGES, step } from '../../../../domain/core/index.js'
import { type Page, renderMessage } from '../../../../domain/topics/index.js'
import { type NextStep, PleachError } from '../../../../ports/index.js'
import { newMessages } from '../../kit/follow.js'
import { type Args, isOn, textOf } from '../subcommand.js'
import type { Subcommand, Terminal } from '../terminal.js'
import { transcript } from '../views/transcript.js'

const MESSAGES = 'topic_messages'
const MORE = `More: ${MESSAGES} `

export const readSubcommand: Subcommand = {
  words: 'read',
  positionals: { topic_ids: 'TOPIC…' },
  summary: 'Read the newest messages, within a budget',
  examples: [
    'read 3',
    'read 3 --unread --mark-read',
    'read 3 --follow',
    'read 3 12 --max-chars 2000',
  ],
  command: MESSAGES,
  flags: {
    follow: { type: 'boolean', description: 'Then show new messages as they come' },
    unread: { type: 'boolean', description: 'Start at the first unread message' },
    mark_read: {
      type: 'boolean',
      description: 'Mark what is shown as read, and skip nothing unread',
    },
  },
  async run({ mark_read, follow, unread, ...flags }, terminal) {
    // To a person, a failed turn without its notice would look like silence.
    const asked: Args = terminal.out.isTerminal ? { include_system: 'true', ...flags } : flags
    const { out, err, workspace } = terminal
    if (isOn(mark_read) && ('cursor' in asked || Number(asked.offset) > 0)) {
      throw new PleachError(
        'invalid',
        '--mark-read chooses its own page. Leave out --cursor and --offset.',
      )
    }

    const isOneFromEnd =
      !textOf(asked.topic_ids)?.includes(',') && !('cursor' in asked || 'offset' in asked)
    if (isOn(follow) && !isOneFromEnd)
      throw new PleachError('invalid', '--follow goes with the newest page of one topic.')

    const isFreeToStart = isOneFromEnd && !('max_message_id' in asked)
    if (isOn(unread) && !isFreeToStart) {
      throw new PleachError(
        'invalid',
        '--unread goes with one topic. Leave out --cursor, --offset and --max-message-id.',
      )
    }

    const start =
      isFreeToStart && (isOn(unread) || isOn(mark_read))
        ? await unreadStart(asked, isOn(unread), terminal)
        : {}
    const args = { ...asked, ...start }

    const isTranscript = out.isTerminal && !terminal.isJson && !('format' in args)
    const page = await workspace.call<typeof MESSAGES, 'json' | 'markdown'>(MESSAGES, {
      ...(isTranscript ? { ...args, format: 'json' } : terminal.withFormat(MESSAGES, args)),
      topic_ids: textOf(args.topic_ids) ?? '',
    })
    await requireFirstTopic(args, terminal)

    if (typeof page === 'string') {
      out.text(page)
      // On standard error, so that standard output stays within the budget.
      terminal.printSteps(err, moreLines(page))
    } else if (isTranscript) {
      out.raw(`${page.topics.map((topic) => transcript(topic, out)).join('\n\n')}\n`)
      terminal.printSteps(out, [...stepsToReply(page), ...stepsToReadOn(page, args)])
    } else terminal.print(page)

    if (isOn(mark_read)) await markRead(page, terminal)
    if (isOn(follow)) await followTopic(page, args, isOn(mark_read), terminal)
  },
}

/**
 * What makes the page start at the first unread message. Unless `isExact`, earlier messages fill
 * the room that is left.
 */
async function unreadStart(asked: Args, isExact: boolean, terminal: Terminal): Promise<Args> {
  const topic_id = await requireFirstTopic(asked, terminal)
  const { limit, max_chars, include_system } = asked
  const budget: Args = { limit, max_chars, include_system }
  const { page } = await terminal.workspace.call('topic_unread', { ...budget, topic_id })
  if (!page) {
    const { err, isJson } = terminal
    if (isExact && !isJson) err.raw(err.paint.dim('Nothing is unread, so this is the newest page.'))
    return {}
  }

  const { limit: _, ...end } = page
  return isExact ? { ...page } : end
}

/** The tool reports a missing topic inside its answer, where a script's `&&` cannot see it. */
async function requireFirstTopic(args: Args, { workspace }: Terminal): Promise<number> {
  const topic_ids = textOf(args.topic_ids)?.trim()
  const { topics } = await workspace.call('topic_list', { topic_ids, include_stats: false })
  if (topics[0]) return topics[0].id
  throw new PleachError('not_found', `There is no topic ${topic_ids} that you may read.`, {
    next: [step("A Creative's id is its Main topic", 'creative_retrieval_service')],
  })
}

/** A `More:` line is a tool call, whose braces and quotes a shell would take apart. */
function moreLines(page: string): NextStep[] {
  return page
    .split('\n')
    .filter((line) => line.startsWith(MORE))
    .map((line) => parseJson(line.slice(MORE.length)))
    .filter(isRecord)
    .map((args) => step('Read on', MESSAGES, args))
}

/** A plain `say` goes to everyone, so the way to answer the newest private message is spelled out. */
function stepsToReply({ topics }: Page): NextStep[] {
  return topics.flatMap((topic) => {
    const shown = 'error' in topic ? [] : topic.messages
    const ids = shown.filter((one) => one.private && one.author !== null).map(({ id }) => id)
    if (ids.length === 0) return []

    const reply = { topic_id: topic.topic_id, content: '…', reply_to: Math.max(...ids) }
    return step(`Reply to #${reply.reply_to} in private`, 'message_post', reply)
  })
}

function stepsToReadOn({ topics }: Page, args: Args): NextStep[] {
  return topics.flatMap((topic) =>
    'error' in topic || !topic.has_more
      ? []
      : step('Read on', MESSAGES, {
          ...args,
          topic_ids: topic.topic_id,
          offset: topic.next_offset ?? undefined,
          cursor: topic.next_cursor ?? undefined,
          max_message_id: topic.newest_message_id ?? undefined,
          content_offset: topic.next_content_offset,
        }),
  )
}

/** By the ids on the page, so that a message that came in the meantime stays unread. */
async function markRead(page: Page | string, terminal: Terminal): Promise<void> {
  const { workspace, err, isJson } = terminal
  for (const [topic_id, ids] of shownIds(page)) {
    if (ids.length === 0) continue
    const shown = { topic_id, from_id: Math.min(...ids), message_id: Math.max(...ids) }
    const { unread_count, warnings } = await workspace.call('topic_mark_read', shown)
    const left = unread_count > 0 ? `, with ${counted(unread_count, 'newer message')} left` : ''

    if (warnings) terminal.printAdvice({ warnings })
    else if (!isJson)
      err.raw(err.paint.dim(`Marked topic ${topic_id} read up to #${shown.message_id}${left}.`))
    if (unread_count > 0 && !isJson) {
      terminal.printSteps(err, [
        step('Read what is left', MESSAGES, { topic_ids: topic_id, unread: true, mark_read: true }),
        step('Or skip it', 'topic_mark_read', { topic_id }),
      ])
    }
  }
}

function shownIds(page: Page | string): [topic: number, messages: number[]][] {
  if (typeof page !== 'string') {
    return page.topics.map((topic) => [
      topic.topic_id,
      'error' in topic ? [] : topic.messages.map(({ id }) => id),
    ])
  }
  // A message's own lines start with `> `, so these can only be headers.
  return `\n${page}`
    .split('\n## Topic ')
    .slice(1)
    .map((part) => [
      Number.parseInt(part),
      [...part.matchAll(/\n### \[(\d+)\]/g)].map(([, id]) => Number(id)),
    ])
}

/** Until the process is ended. With `--json`, each new message is a line. */
async function followTopic(
  page: Page | string,
  args: Args,
  marksRead: boolean,
  terminal: Terminal,
): Promise<void> {
  const { out, workspace } = terminal
  const [[topic_id, shown] = [0, []]] = shownIds(page)
  const follow = {
    topic_id,
    after_id: Math.max(0, ...shown),
    include_system: isOn(args.include_system),
  }
  for (;;) {
    for (const message of await newMessages(workspace.call, follow, RANGES.waitSeconds.most)) {
      if (terminal.isJson) terminal.print(message)
      else out.text(`\n${renderMessage(message)}`)
      const seen = { topic_id, from_id: message.id, message_id: message.id }
      if (marksRead) await workspace.call('topic_mark_read', seen)
      follow.after_id = message.id
    }
  }
}
