import { counted, formatNumber } from '../../../../domain/core/index.js'
import {
  type PageMessage,
  type PageTopic,
  privateTo,
  type TopicError,
} from '../../../../domain/topics/index.js'
import { type Output, printable } from '../output.js'
import { localTime, wrap } from './layout.js'

/** Longer lines are hard to follow, however wide the terminal. */
const MEASURE = 100

/** A topic for a person. A message's lines stand behind a rule, so none can pass for a header. */
export function transcript(topic: PageTopic | TopicError, output: Output): string {
  const { paint } = output
  if ('error' in topic) return paint.red(`Topic ${topic.topic_id}: ${topic.error}`)

  const { returned_count: shown, total_count: total } = topic
  const facts = [
    `topic ${topic.topic_id} on [${topic.creative_id}]`,
    `${shown < total ? `${shown} of ` : ''}${counted(total, 'message')}`,
    topic.skipped_reason,
  ]
  return [
    `${paint.bold(topic.topic_name)}  ${paint.dim(facts.filter(Boolean).join(' · '))}`,
    ...topic.messages.map((message) => messageBlock(message, output)),
  ].join('\n\n')
}

function messageBlock(message: PageMessage, { paint, width }: Output): string {
  const { author, agent, content_offset = 0, content_end = 0, content_length } = message
  const part =
    content_length !== undefined &&
    `characters ${formatNumber(content_offset)}-${formatNumber(content_end)} of ${formatNumber(content_length)}`
  const head = [
    author === null ? paint.dim('notice') : (agent ? paint.magenta : paint.green)(author),
    agent && paint.dim('agent'),
    message.private && paint.yellow(printable(privateTo(message))),
    paint.dim(`${localTime(message.created_at)}  #${message.id}`),
    message.edited && !message.restarted && paint.dim('edited'),
    part && paint.yellow(part),
    message.restarted && paint.yellow('edited, so it starts again'),
  ]

  const rule = (message.private ? paint.yellow : paint.dim)('│')
  const text = printable(message.content.replaceAll('\r\n', '\n').replaceAll('\t', '    '))
  const lines = wrap(text.trimEnd(), Math.max(10, Math.min(width, MEASURE) - 2))
  return [head.filter(Boolean).join('  '), ...lines.map((line) => `${rule} ${line}`)].join('\n')
}
