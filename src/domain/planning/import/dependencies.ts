import { withoutCodeSpans } from './boxes.js'
import { listAt, type Span } from './labels.js'

// How a plan says in words that one task depends on another.

const VERB = String.raw`(?:depend(?:s|ent|ing)? (?:up)?on|blocked (?:by|on)|waits for):?`
/** These words also occur in prose, so they need a colon after them or a bracket before them. */
const FIELD = String.raw`(?:depends|dependenc(?:y|ies)|deps?|prerequisites?|requires|needs|after):`
const ASIDE = String.raw`(?<=\()(?:depends|requires|needs|after)\b`
const NOT_NEGATED = String.raw`(?<!(?:\bno longer|not|n['’]t|\bnever|\bno) )`
const FILLER = String.raw`\s?(?:both |all of |(?:the )?completion of )?`
const PHRASE = new RegExp(`\\b${NOT_NEGATED}(?:${VERB}|${FIELD}|${ASIDE})${FILLER}`, 'gi')
const NEXT_VERB = new RegExp(`^ (?:is )?${VERB}`, 'i')

const SUBJECT_REACH = 300
const ENDS_SUBJECT = /^\)?:? (?:is |are )?$/
/** A whole number is a task's only where no noun follows it, as in "depends on 3 services". */
const ENDS_NUMBERS = /^(?: ?(?:$|[\n);|—]|[.,:](?!\d))| [-–] | complet| being| first)/i

export interface Statement {
  /** The tasks that the text names as waiting, as in "T7 depends on T5". */
  readonly subjects: readonly Span[]
  /** Empty where the text ends with the phrase, which a list below it may then complete. */
  readonly blockers: readonly Span[]
  /** Whether no word stands before it in the text. */
  readonly isOpening: boolean
  /** The lines between the text's first and this one. */
  readonly offset: number
}

export function statementsIn(text: string): Statement[] {
  if (!/depend|block|wait|dep|requi|need|after/i.test(text)) return []

  const prose = plainProse(text)
  const firstWord = prose.search(/[\p{L}\p{N}]/u)
  const statements: Statement[] = []
  let offset = 0
  let lastPhrase = 0
  let lastList = 0
  for (const { 0: phrase, index } of prose.matchAll(PHRASE)) {
    // It is in a remark within the list before.
    if (index < lastList) continue

    const start = index + phrase.length
    const blockers = blockersAt(prose, start)
    const subjects = subjectsIn(prose.slice(Math.max(lastList, index - SUBJECT_REACH), index))
    offset += prose.slice(lastPhrase, index).split('\n').length - 1
    lastPhrase = index
    lastList = blockers.at(-1)?.end ?? start
    if (blockers.length > 0 || start === prose.length)
      statements.push({ subjects, blockers, isOpening: index === firstWord, offset })
  }
  return statements
}

/** What a reader sees, on the same lines: no markup, and nothing that is code or struck out. */
function plainProse(text: string): string {
  return withoutCodeSpans(text.replace(/`([\w.-]{1,20})`/g, '$1'))
    .replace(/~~[^~]*~~|<!--[^<>]*-->/g, (hidden) => hidden.replace(/[^\n]/g, ''))
    .replace(/\]\([^()\s]*\)|[*[\]]|\b_{1,3}|_{1,3}\b/g, '')
    .replace(/[^\S\n]+/g, ' ')
    .replace(/ ?\n ?/g, '\n')
    .trimEnd()
}

function blockersAt(prose: string, start: number): Span[] {
  const spans = listAt(prose, start)
  const after = (): string => {
    const end = spans.at(-1)?.end ?? start
    return prose.slice(end, end + 20)
  }
  // "T2 depends on T1 and T4 depends on T3"
  if (spans.length > 1 && NEXT_VERB.test(after())) spans.pop()
  if (!ENDS_NUMBERS.test(after())) while (/^\d+$/.test(spans.at(-1)?.first ?? '')) spans.pop()
  return spans
}

/** The list with which the text ends. One of bare numbers has to open its line or its clause. */
function subjectsIn(before: string): Span[] {
  let read = 0
  for (const { index } of before.matchAll(/(?<![\w.-])[a-z\d#]/gi)) {
    const spans = index < read ? [] : listAt(before, index)
    read = spans.at(-1)?.end ?? read
    if (spans.length === 0 || !ENDS_SUBJECT.test(before.slice(read))) continue

    const opensClause = /(?:^|[\n(;,.]|\band) ?$/.test(before.slice(0, index))
    return opensClause || !/^\d/.test(spans[0]?.first ?? '') ? spans : []
  }
  return []
}
