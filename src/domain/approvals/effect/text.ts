import { prefixLines } from '../../core/index.js'
import type { Action, FieldChange, Texts } from './changes.js'
import type { ChangePayload } from './pages.js'

export const ACTION_WORDS: Readonly<Record<Action, string>> = {
  create: 'create',
  update: 'update',
  delete: 'delete',
  post: 'post in',
  follow: 'as a result',
}

export function fieldText({ name, before, after }: FieldChange<string>): string {
  return `${name}: ${[before, after].filter((value) => value !== undefined).join(' → ')}`
}

export function changeText({ action, subject, fields, text }: ChangePayload): string {
  const below = [...fields.map(fieldText), ...(text ? [bothTexts(text)] : [])]
  const indented = below.map((lines) => prefixLines(lines, '  '))
  return [`${ACTION_WORDS[action]} ${subject}`, ...indented].join('\n')
}

function bothTexts({ before, after }: Texts): string {
  const signed = [before && prefixLines(before, '- '), after && prefixLines(after, '+ ')]
  return signed.filter(Boolean).join('\n')
}
