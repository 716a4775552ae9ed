import { PleachError } from '../../../ports/index.js'
import { cleanText, isRecord, oneLine, parseTimestamp, toJson } from '../../core/index.js'
import { composeAccents } from '../import/accents.js'
import type { Item, State } from './item.js'

// Trackers are edited by hand and by models, so a field is taken in whatever type it comes.

export type Fields = Readonly<Record<string, unknown>>

const LONGEST_FACT = 200
/** No more of a status is compared, since normalising a long one can take quadratic time. */
const LONGEST_STATUS = 200
const PRIORITY_WORDS = ['critical', 'high', 'medium', 'low', 'lowest']

const MATCHED_STATES: readonly string[] = [
  '',
  'open',
  'pending',
  'todo',
  'done',
  'closed',
  'completed',
]
const STATES: readonly (readonly [State, RegExp])[] = [
  ['done', /^(done|closed|completed)$/],
  ['cancelled', /^(cancell?ed|wontdo|wontfix)$/],
  ['held', /^(deferred|blocked|onhold|(in)?review)$/],
]

export function broken(path: string, line: number, cause: string): PleachError {
  return new PleachError(
    'invalid',
    `Line ${line} of ${path} ${cause}. Nothing was imported: fix it and import again.`,
    { details: { path, line } },
  )
}

/** The same text, whatever its line ends and its normal form. */
export function tidy(text: string): string {
  return composeAccents(cleanText(text).replace(/\r\n?/g, '\n'))
}

export function textOf(value: unknown): string {
  if (value === null || value === undefined) return ''
  if (Array.isArray(value)) return textsOf(value).join(', ')
  if (typeof value === 'string') return tidy(value).replace(/^\n+/, '').trimEnd()
  return isRecord(value) && Object.keys(value).length === 0 ? '' : toJson(value)
}

export function lineOf(value: unknown): string {
  return oneLine(textOf(value)).trim()
}

export function textsOf(value: unknown): string[] {
  return listOf(value).map(lineOf).filter(Boolean)
}

export function listOf(value: unknown): unknown[] {
  if (value === undefined || value === null) return []
  return Array.isArray(value) ? value : [value]
}

export function timeOf(value: unknown): number | undefined {
  return parseTimestamp(textOf(value))
}

/** `0` to `4`, `P1`, or a word. */
export function priorityOf(value: unknown): number | undefined {
  const word = lineOf(value).toLowerCase()
  if (/^p?[0-4]$/.test(word)) return Number(word.at(-1))
  return PRIORITY_WORDS.includes(word) ? PRIORITY_WORDS.indexOf(word) : undefined
}

export function stateOf(status: unknown): Pick<Item, 'state' | 'stateTag'> {
  const words = lineOf(status).toLowerCase()
  const bare = words
    .slice(0, LONGEST_STATUS)
    .normalize('NFKC')
    .replace(/[\s_.'’-]/g, '')
  const state = STATES.find(([, pattern]) => pattern.test(bare))?.[0] ?? 'open'
  if (MATCHED_STATES.includes(bare)) return { state }
  return { state, stateTag: words.replace(/[\s_]+/g, '-') }
}

/** The lead, then a section for each field of prose, then a list of the short ones. */
export function bodyOf(lead: unknown, fields: Fields, prose: readonly string[] = []): string {
  const sections: string[] = []
  const facts: string[] = []
  for (const [name, value] of Object.entries(fields)) {
    const text = textOf(value)
    if (text === '') continue
    if (prose.includes(name) || text.length > LONGEST_FACT || text.includes('\n'))
      sections.push(`## ${labelOf(name)}\n\n${text}`)
    else facts.push(`- ${labelOf(name)}: ${text}`)
  }
  const list = facts.length > 0 ? `---\n\n${facts.join('\n')}` : ''
  return [textOf(lead), ...sections, list].filter(Boolean).join('\n\n')
}

export function without(fields: Fields, names: readonly string[]): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([name]) => !names.includes(name)))
}

/** The fields that are left to be kept as text. A priority is among them if it cannot be mapped. */
export function unmapped(fields: Fields, mapped: readonly string[]): Fields {
  return without(
    fields,
    priorityOf(fields.priority) === undefined ? mapped : [...mapped, 'priority'],
  )
}

/** `testStrategy` and `test_strategy` are both `Test strategy`. */
function labelOf(name: string): string {
  const words = lineOf(name)
    .replace(/(?<=[a-z])[A-Z](?=[a-z])/g, (letter) => ` ${letter.toLowerCase()}`)
    .replaceAll('_', ' ')
    .trim()
  return words.charAt(0).toUpperCase() + words.slice(1)
}
