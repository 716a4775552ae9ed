import {
  type Hit,
  type ListedCreative,
  listMarks,
  type ReadyTask,
} from '../../../../domain/planning/index.js'
import { percent, taskMarks } from '../../../../domain/tree/index.js'
import { type Output, printable } from '../output.js'
import { fit, localTime, widthOf, wrap } from './layout.js'
import { paintMark } from './tree-view.js'

/** Tasks that follow each other in one parent stand under its title. */
export function readyLines(tasks: readonly ReadyTask[], { paint, width }: Output): string[] {
  const idWidth = Math.max(0, ...tasks.map(({ id }) => `[${id}]`.length))
  return tasks.flatMap((task, at) => {
    const marks = [
      ...taskMarks({ priority: task.priority }),
      ...(task.tags ?? []).map((tag) => `#${tag}`),
    ]
    const room = width - idWidth - widthOf(['', ...marks].join('  ')) - 3
    const line = [
      `  ${paint.cyan(`[${task.id}]`.padStart(idWidth))} ${printable(fit(task.title, Math.max(24, room)))}`,
      ...marks.map((mark) => paintMark(mark, paint)),
    ].join('  ')
    const isSameParent = task.parent_id === tasks[at - 1]?.parent_id
    return isSameParent ? line : [paint.bold(fit(task.parent ?? 'Top level', width)), line]
  })
}

export function listedLines(all: readonly ListedCreative[], { paint, width }: Output): string[] {
  const idWidth = Math.max(0, ...all.map(({ id }) => `[${id}]`.length))
  const stateWidth = Math.max(0, ...all.map(({ state }) => state.length))
  return all.map((listed) => {
    const marks = [...listMarks(listed), localTime(listed.updated_at)]
    const room = width - idWidth - stateWidth - widthOf(['', ...marks].join('  ')) - 4
    return [
      paint.cyan(`[${listed.id}]`.padStart(idWidth)),
      paint.dim(listed.state.padEnd(stateWidth)),
      printable(fit(listed.title, Math.max(24, room))),
      ...marks.map((mark) => paintMark(mark, paint)),
    ].join('  ')
  })
}

export function hitLines(hit: Hit, query: string, output: Output): string[] {
  const { paint, isTerminal, width } = output
  const lit = (text: string) => highlight(text, query, output)
  const snippet = (isTerminal ? wrap(hit.snippet, width - 2) : [hit.snippet]).map(
    (line) => `  ${lit(line)}`,
  )

  if (hit.type === 'message') {
    const facts = `by ${hit.author ?? 'pleach'}, ${localTime(hit.created_at)}`
    const place = `Message ${hit.id} in topic ${hit.topic_id}`
    return [`${paint.magenta(place)}, ${paint.dim(facts)}`, ...snippet]
  }

  const state = `(${hit.note ? 'note' : `${percent(hit.progress)}%`}${hit.archived ? ', archived' : ''})`
  const title = isTerminal ? fit(hit.title, width - `[${hit.id}]  ${state}`.length) : hit.title
  const head = `${paint.cyan(`[${hit.id}]`)} ${lit(title)} ${paint.dim(state)}`
  return hit.snippet === title ? [head] : [head, ...snippet]
}

function highlight(text: string, query: string, { paint }: Output): string {
  const words = query.match(/\S+/g) ?? []
  const pattern = words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|')
  return text
    .split(new RegExp(`(${pattern})`, 'iu'))
    .map((piece, at) => (at % 2 === 1 ? paint.yellow(piece) : printable(piece)))
    .join('')
}
