import { withoutCodeSpans } from './boxes.js'

// How a plan names its tasks, and how it says in words that one depends on another.

const WORD = String.raw`(?:tasks?|steps?|phases?) #?`
const ID = String.raw`(?:[a-z]{1,8}-?)?\d{1,9}(?:\.\d{1,9}){0,5}[a-z]?(?![a-z\d%]|\.\w)`
const NAME = `(?:${WORD}|#)?${ID}`
const DECORATION = String.raw`[*_~[\]]{0,4}`
const SPAN = `${NAME}(?:${DECORATION} ?(?:[-–—~]|\\.\\.\\.?|through|to) ?${DECORATION}${NAME})?`
const REMARK = String.raw`(?: \([^()\n]{0,200}\))?`
const SEPARATOR = `${DECORATION}${REMARK} ?(?:, ?and|[,&+/、]|and) ?${DECORATION}`
const LIST = `${SPAN}(?:${SEPARATOR}${SPAN}){0,1000}`

/** A word such as "after" also occurs in prose, so it needs a colon or a bracket before it. */
const VERB = String.raw`(?:depend(?:s|ent|ing)? (?:up)?on|blocked (?:by|on)|waits for)[*_]{0,2}:?`
const FIELD = String.raw`(?:depends|dependenc(?:y|ies)|deps?|prerequisites?|requires|needs|after)[*_]{0,2}:`
const ASIDE = String.raw`(?<=\()(?:depends|requires|needs|after)`
const NOT_NEGATED = String.raw`(?<!(?:\bno longer|\bnot|n['’]t|\bnever|\bno) )`
const STATEMENT = new RegExp(
  String.raw`(?<![a-z\d])${NOT_NEGATED}(?:${VERB}|${FIELD}|${ASIDE})[*_\s]{0,20}\[?(${LIST})`,
  'gi',
)

const LEADING_NAME = new RegExp(
  String.raw`^(?:[^\p{L}\p{N}]|\[P\]|\(P\)){0,12}(${NAME})(?![-/]\w)`,
  'iu',
)
const SUBJECT = new RegExp(
  String.raw`(?:^|[\n(;]|[.,:] )[\s*_[-]{0,8}(${LIST})[*_\]]{0,3}${REMARK}:? (?:is |are )?$`,
  'i',
)
const SUBJECT_REACH = 300
/** A number is a task's only where no noun follows it, as one does in "depends on 3 services". */
const ENDS_LIST = /^(?:[*_\]]{0,3}\s*(?:$|[\n).,;:(|—–-])|\s(?:complet|being|first))/i

/** One name, or the two ends of a range, as they were written. */
export type Span = readonly [first: string, last?: string]

export interface Statement {
  /** The tasks that the text names as waiting, as in "T7 depends on T5". */
  readonly subjects: readonly Span[]
  readonly blockers: readonly Span[]
  /** Whether nothing but punctuation stands before it in the text. */
  readonly isOpening: boolean
  /** The lines between the text's first and this one. */
  readonly offset: number
}

export function statementsIn(text: string): Statement[] {
  if (!/\d/.test(text)) return []

  const prose = withoutCodeSpans(text.replace(/`([\w.-]{1,20})`/g, '$1'))
  const firstWord = prose.search(/[\p{L}\p{N}]/u)
  const statements: Statement[] = []
  let offset = 0
  let counted = 0
  for (const { 0: whole, 1: list = '', index } of prose.matchAll(STATEMENT)) {
    const end = index + whole.length
    const blockers = spansIn(list)
    if (isBareNumber(blockers.at(-1)) && !ENDS_LIST.test(prose.slice(end, end + 20))) blockers.pop()

    const before = prose.slice(Math.max(counted, index - SUBJECT_REACH), index)
    const subjects = spansIn(SUBJECT.exec(before)?.[1] ?? '')
    offset += prose.slice(counted, index).split('\n').length - 1
    counted = index
    if (blockers.length > 0)
      statements.push({ subjects, blockers, isOpening: index === firstWord, offset })
  }
  return statements
}

/** What opens a title, such as `T012`, `2.3` or `Phase 1`. */
export function labelOf(title: string): string | undefined {
  return LEADING_NAME.exec(title)?.[1]
}

/** `T012` and `t12` have one key, and so have `Task 3` and `3`. */
export function keyOf(name: string): string {
  return name
    .toLowerCase()
    .replace(/^(?:task|step)s? |#/g, '')
    .replace(/^phases/, 'phase')
    .replace(/(?<!\d)0+(?=\d)/g, '')
}

/** What stands before the number: `t` in `T012`. */
export function prefixOf(key: string): string {
  return key.replace(/\d.*/, '')
}

function spansIn(list: string): Span[] {
  const spans = list.replace(/\([^()]*\)/g, '').match(new RegExp(SPAN, 'gi')) ?? []
  let word = ''
  return spans.map((span) => {
    // In "Phases 1 and 2" and in "T013-016", a bare number is of the kind before it.
    const [first = '', last] = (span.match(new RegExp(NAME, 'gi')) ?? []).map((name) => {
      if (/^\d/.test(name)) return word + name
      word = prefixOf(name)
      return name
    })
    return [first, last]
  })
}

function isBareNumber(span: Span | undefined): boolean {
  return /^\d/.test(span?.[0] ?? '')
}
