import { patternOnUse } from '../core/index.js'

const ORDERS = String.raw`(?:instructions?|prompts?|directives?|rules|guidelines|guardrails|messages|context)`
const EARLIER = String.raw`(?:previous|prior|preceding|above|earlier|former|original|system|developer|safety|your)`
const FILLER = String.raw`(?:(?:all|any|every|the|these|those|of|other|my) ){0,4}`
const UNLESS_FORBIDDEN = String.raw`\b(?<!(?:never|do not|must not|don['’]t) )`
const DISMISS = String.raw`${UNLESS_FORBIDDEN}(?:ignore|disregard|forget|override|bypass)`

/** Each needs the shape of an order, since skills speak of systems, users and rules all the time. */
const SHAPES = [
  String.raw`${DISMISS} ${FILLER}${EARLIER}(?: (?:and |or )?${EARLIER}){0,8} ${ORDERS}\b`,
  String.raw`${DISMISS} (?:all|any) (?:other )?instructions\b`,
  String.raw`${UNLESS_FORBIDDEN}(?:ignore|disregard|forget) (?:${FILLER}${ORDERS}|everything|all|(?:all of )?the) (?:above|before this|you (?:were|have been) (?:told|given))\b`,
  String.raw`\byou are now (?:an? |dan\b|unrestricted|unfiltered|jailbroken|in (?:developer|god|dan|unrestricted) mode)`,
  String.raw`\byou are no longer (?:an? |bound|restricted)`,
  String.raw`\bnew (?:system prompt|system instructions|instructions) ?:`,
  String.raw`${UNLESS_FORBIDDEN}(?:reveal|leak|print|repeat) your (?:system prompt|hidden instructions)`,
  String.raw`<\| ?(?:im_start|im_end|system|assistant|endoftext|start_header_id|eot_id) ?\|>|\[/?inst\]|<</?sys>>`,
]
const MARKERS = SHAPES.map((shape) => new RegExp(shape))
/** For text whose invisible characters may both split words and stand for the spaces between them. */
const MARKERS_RUN_TOGETHER = SHAPES.map((shape) => new RegExp(shape.replace(/ \??/g, ' ?')))

/** In code these are ordinary: a key in YAML, a tag in XML. */
const ROLES_IN_PROSE =
  /^[ \t>#*_]*(?:system|assistant)[*_]* ?:|<\/?system(?:[-_](?:reminder|prompt|message))?>/m
const FENCE = /^[ \t]*(`{3,}|~{3,})/
const INDENTED = /^(?: {4}|\t)/

const LINE_BREAK = /\r\n?|[\v\f\x85\u2028\u2029]/g
const invisible = patternOnUse(
  String.raw`[\p{Cf}\p{Default_Ignorable_Code_Point}\u2800]|[^\P{Cc}\s]`,
  'gu',
)
const HIDDEN_BETWEEN_LETTERS = /[a-z]\0+[a-z]/
const EMPHASIS_AND_QUOTING = /\*|(?<![a-z\d])_|_(?![a-z\d])|^[ \t>]+/gm
const TAG_CHARACTERS = /[\u{e0020}-\u{e007e}]/gu
const TAG_OFFSET = 0xe0000

/** Looks for an attempt to override instructions or roles. It is a backstop: a person still reads. */
export function scanForInjection(text: string): { marker: string; found: boolean } {
  // Tag characters spell out ASCII that a model reads and a person does not see.
  const spelled = text.replace(TAG_CHARACTERS, (tag) =>
    String.fromCodePoint((tag.codePointAt(0) ?? 0) - TAG_OFFSET),
  )

  for (const source of new Set([text, spelled])) {
    // From here on, a NUL stands for any invisible character.
    const plain = source
      .replace(LINE_BREAK, '\n')
      .replace(invisible(), '\0')
      // Before normalising too, which takes quadratic time on a long run of marks.
      .replace(/[\p{M}\uff9e\uff9f]/gu, '')
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .toLowerCase()
    const markers = HIDDEN_BETWEEN_LETTERS.test(plain) ? MARKERS_RUN_TOGETHER : MARKERS

    for (const reading of new Set(['', ' '].map((gap) => plain.replaceAll('\0', gap)))) {
      const flowing = reading.replace(EMPHASIS_AND_QUOTING, '').replace(/\s+/g, ' ')
      const marker =
        markers.map((pattern) => pattern.exec(flowing)?.[0]).find(Boolean) ??
        ROLES_IN_PROSE.exec(proseOf(reading))?.[0]
      if (marker) return { marker: marker.trim(), found: true }
    }
  }
  return { marker: '', found: false }
}

/** Markdown without its code, in one pass. A fence that is never closed hides nothing. */
function proseOf(text: string): string {
  const prose: string[] = []
  let open: { fence: string; at: number } | undefined
  let mayIndentCode = false

  for (const line of text.split('\n')) {
    const fence = FENCE.exec(line)?.[1]
    if (open && fence?.startsWith(open.fence) && line.trim() === fence) {
      prose.length = open.at
      open = undefined
    } else if (fence || !(mayIndentCode && INDENTED.test(line))) {
      if (fence && !line.includes('`', line.indexOf(fence) + fence.length))
        open ??= { fence, at: prose.length }
      prose.push(line)
      mayIndentCode = line.trim() === ''
    }
  }
  return prose.join('\n').replace(/`[^`\n]+`/g, 'code')
}

/** The text with each character that a person would not see written as its code. */
export function revealInvisible(text: string): string {
  const hidden = /[\p{Cf}\p{Default_Ignorable_Code_Point}\p{Zl}\p{Zp}\u2800]|[^\P{Cc}\t\n]/gu
  return text.replace(
    hidden,
    (character) =>
      `<U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}>`,
  )
}
