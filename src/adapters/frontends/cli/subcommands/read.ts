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
  examples: ['read 3', 'read 3 --mark-read', 'read 3 --follow', 'read 3 12 --max-chars 2000'],
  command: MESSAGES,
  flags: {
    follow: { type: 'boolean', description: 'Then show new messages as they come' },
    mark_read: { type: 'boolean', description: 'Mark it read, up to the newest message shown' },
  },
  async run({ mark_read, follow, ...flags }, terminal) {
    // To a person, a failed turn without its notice would look like silence.
    const args: Args = terminal.out.isTerminal ? { include_system: 'true', ...flags } : flags
    const { out, err, workspace } = terminal
    if (isOn(mark_read) && ('cursor' in args || Number(args.offset) > 0)) {
      throw new PleachError(
        'invalid',
        '--mark-read goes with the newest page. Leave out --cursor and --offset.',
      )
    }

    if (
      isOn(follow) &&
      (textOf(args.topic_ids)?.includes(',') || 'cursor' in args || 'offset' in args)
    )
      throw new PleachError('invalid', '--follow goes with the newest page of one topic.')

    const isTranscript = out.isTerminal && !terminal.isJson && !('format' in args)
    const page = await workspace.call<typeof MESSAGES, 'json' | 'markdown'>(MESSAGES, {
      ...(isTranscript ? { ...args, format: 'json' } : terminal.withFormat(MESSAGES, args)),
      topic_ids: textOf(args.topic_ids) ?? '',
    })
    await refuseIfNoneExists(args, terminal)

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

/** The tool reports a missing topic inside its answer, where a script's `&&` cannot see it. */
async function refuseIfNoneExists(args: Args, { workspace }: Terminal): Promise<void> {
  const topic_ids = textOf(args.topic_ids)?.trim()
  const { topics } = await workspace.call('topic_list', { topic_ids, include_stats: false })
  if (topics.length > 0) return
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
async function markRead(page: Page | string, { workspace, err, isJson }: Terminal): Promise<void> {
  for (const [topic_id, ids] of shownIds(page)) {
    if (ids.length === 0) continue
    const message_id = Math.max(...ids)
    const { unread_count } = await workspace.call('topic_mark_read', { topic_id, message_id })
    const left = unread_count > 0 ? `, with ${counted(unread_count, 'newer message')} left` : ''
    if (!isJson)
      err.raw(err.paint.dim(`Marked topic ${topic_id} read up to #${message_id}${left}.`))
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
      if (marksRead) await workspace.call('topic_mark_read', { topic_id, message_id: message.id })
      follow.after_id = message.id
    }
  }
}
