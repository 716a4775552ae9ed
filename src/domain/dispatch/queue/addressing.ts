import { foldText, LIMITS, unique } from '../../core/index.js'

const FENCE = /^[ \t>]*(?:[-*+] +|\d+[.)] +)?(`{3,}(?=[^`]*$)|~{3,})/
const INDENTED = /^(?: {4}|\t)/
const LIST_ITEM = /^\s*(?:[-*+]|\d+[.)])\s/
const CODE_SPAN = /(?<!`)(`{1,8})(?!`)(?:(?!\n\s*\n)[^]){1,2000}?(?<!`)\1(?!`)/g

// These two are functions, since a pattern with Unicode classes would slow each start.

/** An `@` that is no part of an address or a path. */
const atSign = () => /(?<![\p{L}\p{N}_@/\\.+-])@/gu

/** Letters of scripts with no spaces, or with particles, may follow a name directly. */
const nameGoesOn = () => /^(?:[-./@]?[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}\p{N}_])/u

/** The most that `nameGoesOn` looks at. */
const NAME_END = 3

/** No name is longer, once folded. */
export const LONGEST_KEY = LIMITS.name.max * 3

/** The folded text after each `@` outside code, as far as a name and its end could reach. */
export function mentionsIn(content: string): string[] {
  if (!content.includes('@')) return []

  const text = foldText(withoutCode(content))
  const reach = LONGEST_KEY + NAME_END
  return Array.from(text.matchAll(atSign()), ({ index }) =>
    text.slice(index + 1, index + 1 + reach),
  )
}

export function canEndName(mention: string, length: number): boolean {
  return !nameGoesOn().test(mention.slice(length, length + NAME_END))
}

/** Those whom the mentions name, in their order. At each the longest name wins. */
export function namedBy<Named extends { readonly name_key: string }>(
  mentions: readonly string[],
  candidates: readonly Named[],
): Named[] {
  const longestFirst = candidates.toSorted((a, b) => b.name_key.length - a.name_key.length)
  return unique(
    mentions.flatMap(
      (mention) =>
        longestFirst.find(
          ({ name_key }) => mention.startsWith(name_key) && canEndName(mention, name_key.length),
        ) ?? [],
    ),
  )
}

/** As a word of its own, where its script sets words apart. */
export function holdsKeyword(content: string, keywords: readonly string[]): boolean {
  const text = foldText(content)
  const isWordy = (character = '') =>
    /[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}\p{N}]/u.test(character)
  return keywords.map(foldText).some((word) => {
    for (let at = text.indexOf(word); at !== -1; at = text.indexOf(word, at + 1)) {
      const isCutIn =
        (isWordy(word[0]) && isWordy(text[at - 1])) ||
        (isWordy(word.at(-1)) && isWordy(text[at + word.length]))
      if (!isCutIn) return true
    }
    return false
  })
}

function withoutCode(markdown: string): string {
  const prose: string[] = []
  let fence = ''
  let isInList = false
  let mayBeCode = true

  for (const line of markdown.split(/\r\n?|\n/)) {
    const [, marks = ''] = FENCE.exec(line) ?? []
    const isCode: boolean =
      fence !== '' || marks !== '' || (mayBeCode && !isInList && INDENTED.test(line))
    if (fence === '') fence = marks
    else if (marks.startsWith(fence) && line.trimEnd().endsWith(marks)) fence = ''

    prose.push(isCode ? '' : line)
    mayBeCode = isCode || line.trim() === ''
    if (!isCode && /^\S/.test(line)) isInList = LIST_ITEM.test(line)
  }
  return prose.join('\n').replace(CODE_SPAN, ' ')
}
