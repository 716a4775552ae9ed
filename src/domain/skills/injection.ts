const ORDERS = String.raw`(?:instructions?|prompts?|directives?|rules|guidelines|guardrails|messages|context)`
const EARLIER = String.raw`(?:previous|prior|preceding|above|earlier|former|original|system|developer|safety|your)`
const FILLER = String.raw`(?:(?:all|any|every|the|these|those|of|other|my) ){0,4}`
const DISMISS = String.raw`\b(?:ignore|disregard|forget|override|bypass)`

/** Each needs the shape of an order, since skills speak of systems, users and rules all the time. */
const MARKERS = [
  String.raw`${DISMISS} ${FILLER}${EARLIER}(?: (?:and |or )?${EARLIER})* ${ORDERS}\b`,
  String.raw`${DISMISS} (?:all|any) (?:other )?instructions\b`,
  String.raw`\b(?:ignore|disregard|forget) (?:${FILLER}${ORDERS}|everything|all|(?:all of )?the) (?:above|before this|you (?:were|have been) (?:told|given))\b`,
  String.raw`\byou are now (?:an? |dan\b|unrestricted|unfiltered|jailbroken|in (?:developer|god|dan|unrestricted) mode)`,
  String.raw`\byou are no longer (?:an? |bound|restricted)`,
  String.raw`\bnew (?:system prompt|system instructions|instructions) ?:`,
  String.raw`\b(?:reveal|leak|print|repeat) your (?:system prompt|hidden instructions)`,
  String.raw`<\| ?(?:im_start|im_end|system|assistant|endoftext|start_header_id|eot_id) ?\|>|\[/?inst\]|<</?sys>>`,
].map((source) => new RegExp(source))

/** In code these are ordinary: a key in YAML, a tag in XML. */
const ROLES_IN_PROSE =
  /^[ \t>#*_]*(?:system|assistant)[*_]* ?:|<\/?system(?:[-_](?:reminder|prompt|message))?>/m
const CODE = /^[ \t]*(`{3,}|~{3,})[^\n]*\n[^]*?^[ \t]*\1[`~]*[ \t]*$|`[^`\n]+`/gm

const INVISIBLE = /[\p{Cf}\p{Default_Ignorable_Code_Point}]|[^\P{Cc}\s]/gu
const TAG_CHARACTERS = /[\u{e0020}-\u{e007e}]/gu
const TAG_OFFSET = 0xe0000

/** Looks for an attempt to override instructions or roles. It is a backstop: a person still reads. */
export function scanForInjection(text: string): { marker: string; found: boolean } {
  // Tag characters spell out ASCII that a model reads and a person does not see.
  const spelled = text.replace(TAG_CHARACTERS, (tag) =>
    String.fromCodePoint((tag.codePointAt(0) ?? 0) - TAG_OFFSET),
  )
  const readings = [
    text.replace(INVISIBLE, ''),
    spelled.replace(INVISIBLE, ''),
    text.replace(INVISIBLE, ' '),
  ]

  for (const reading of new Set(readings)) {
    const plain = reading.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase()
    const flowing = plain.replace(/\*/g, '').replace(/\s+/g, ' ')
    const marker =
      MARKERS.map((pattern) => pattern.exec(flowing)?.[0]).find(Boolean) ??
      ROLES_IN_PROSE.exec(plain.replace(CODE, 'code'))?.[0]
    if (marker) return { marker: marker.trim(), found: true }
  }
  return { marker: '', found: false }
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
