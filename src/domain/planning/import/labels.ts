import { patternOnUse } from '../../core/index.js'

// How a plan names its tasks: `T012`, `2.3`, `Task 4`, `Phase 1`, and lists and ranges of these.

const ID = String.raw`(?:[a-z]{1,8}-?)?\d{1,9}(?:\.\d{1,9}){0,5}[a-z]?(?![a-z\d%]|\.\w)`
const NAME = `(?:(?:tasks?|steps?|phases?) #?|#)?${ID}`
const SPAN = new RegExp(`(${NAME})(?: ?(?:[-–—~]|\\.\\.\\.?|through|to) ?(${NAME}))?`, 'iy')
const REMARK = / \([^()\n]{0,200}\)/y
const SEPARATOR = /\s?(?:,?\s?and\s|[,;&+/、]\s?)/iy
const openingName = patternOnUse(
  String.raw`^(?:[^\p{L}\p{N}]|\[P\]|\(P\)){0,12}(${NAME})(?![-/]\w)`,
  'iu',
)

/** One name, or the two ends of a range. */
export interface Span {
  readonly first: string
  readonly last?: string
  /** Where it ends in the text, after a remark in brackets if it has one. */
  readonly end: number
}

/** The list that starts just there, in a text whose spaces are single. */
export function listAt(text: string, start: number): Span[] {
  const matchAt = (pattern: RegExp, at: number): RegExpExecArray | null => {
    pattern.lastIndex = at
    return pattern.exec(text)
  }
  // In "Phases 1 and 2" and in "T013-016", a bare number is of the kind before it.
  let kind = ''
  const inFull = (name: string): string => {
    if (/^\d/.test(name)) return kind + name
    kind = prefixOf(name)
    return name
  }

  const spans: Span[] = []
  for (let match = matchAt(SPAN, start); match;) {
    const [whole, first = '', last] = match
    const after = match.index + whole.length
    const end = after + (matchAt(REMARK, after)?.[0].length ?? 0)
    spans.push({ first: inFull(first), last: last && inFull(last), end })

    const separator = matchAt(SEPARATOR, end)
    match = separator && matchAt(SPAN, end + separator[0].length)
  }
  return spans
}

/** The name that opens a title. */
export function labelOf(title: string): string | undefined {
  return openingName().exec(title.slice(0, 100).replace(/\s+/g, ' '))?.[1]
}

/** `T012` and `t12` have one key, and so have `Task 3` and `3`. */
export function keyOf(name: string): string {
  return name
    .toLowerCase()
    .replace(/^(?:task|step)s? |#/g, '')
    .replace(/^phases/, 'phase')
    .replace(/(?<!\d)0+(?=\d)/g, '')
}

/** What stands before the number: `t` in `t12`. */
export function prefixOf(key: string): string {
  return key.replace(/\d.*/, '')
}
