import { stripVTControlCharacters } from 'node:util'
import { counted, oneLine, shorten } from '../../../../../domain/core/index.js'
import type { Ending, PlanEvent, PlanTask } from '../../../kit/plan-terms.js'
import { type Paint, printable } from '../../output.js'

const TITLE_LENGTH = 60
const WHY_LENGTH = 300
const LOG_LENGTH = 2000

const ENDINGS: Readonly<Record<Ending, readonly [words: string, style: keyof Paint]>> = {
  landed: ['landed', 'green'],
  queued: ['waits to land', 'dim'],
  in_review: ['waits for review (pleach review)', 'yellow'],
  asking: ['waits for an answer (pleach waiting)', 'yellow'],
  sent_back: ['goes back to the agent', 'yellow'],
  failed: ['failed', 'red'],
  released: ['put aside', 'yellow'],
  lost: ['stopped', 'yellow'],
}

const PAUSABLE = { agent: 'The agent', review: 'The reviewer', landing: 'Landing' } as const

/** Anybody's text as one line that can do nothing to a terminal. A program's colours are dropped. */
export function plainLine(text: string, length: number): string {
  const bare = oneLine(stripVTControlCharacters(text)).replaceAll('\t', ' ')
  return printable(shorten(bare.trim(), length))
}

export function taskName({ id, title }: Pick<PlanTask, 'id' | 'title'>): string {
  return `[${id}] ${plainLine(title, TITLE_LENGTH)}`
}

/** The lines of a program's output that show something. */
export function logLines(text: string): string[] {
  return text
    .split(/[\r\n]+/)
    .map((line) => plainLine(line, LOG_LENGTH))
    .filter((line) => line !== '')
}

/** An event as lines that last. */
export function eventLines(event: PlanEvent, paint: Paint): string[] {
  const because = (why?: string) => (why ? `. ${plainLine(why, WHY_LENGTH)}` : '')

  switch (event.type) {
    case 'started': {
      const lanes = counted(event.lanes, 'lane')
      return [printable(`${event.agent} works in ${lanes}, and lands on ${event.into}.`)]
    }
    case 'step': {
      const { task, step, why } = event
      const round = task.round > 1 ? `, round ${task.round}` : ''
      return [`${taskName(task)}: ${step}${round}${because(why)}`]
    }
    case 'log': {
      const source = event.task ? `[${event.task.id}] ` : ''
      return logLines(event.text).map((line) => paint.dim(`${source}> ${line}`))
    }
    case 'ended': {
      const [words, style] = ENDINGS[event.ending]
      return [`${taskName(event.task)}: ${paint[style](words)}${because(event.why)}`]
    }
    case 'paused':
      return [
        paint.yellow(`${PAUSABLE[event.what]} is paused. ${plainLine(event.why, LOG_LENGTH)}`),
      ]
    case 'resumed':
      return [`${PAUSABLE[event.what]} goes on.`]
    case 'notice':
      return printable(event.text).split('\n')
    case 'used':
      return []
  }
}
