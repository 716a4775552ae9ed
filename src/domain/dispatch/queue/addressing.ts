import { foldText } from '../../core/index.js'

const FENCE = /^[ \t>]*(?:[-*+] +|\d+[.)] +)?(`{3,}(?=[^`]*$)|~{3,})/
const INDENTED = /^(?: {4}|\t)/
const LIST_ITEM = /^\s*(?:[-*+]|\d+[.)])\s/
const CODE_SPAN = /(?<!`)(`{1,8})(?!`)(?:(?!\n\s*\n)[^]){1,2000}?(?<!`)\1(?!`)/g

/** An `@` that is no part of an address or a path. */
const AT = /(?<![\p{L}\p{N}_@/\\.+-])@/gu

/** Letters of scripts with no spaces, or with particles, may follow a name directly. */
const NAME_GOES_ON = /^(?:[-./@]?[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}\p{N}_])/u

/** The names that a Markdown text @mentions outside code. At each `@` the longest name wins. */
export function mentionedNames(content: string, names: readonly string[]): string[] {
  const text = foldText(withoutCode(content))
  const candidates = names
    .map((name) => ({ name, key: foldText(name) }))
    .sort((a, b) => b.key.length - a.key.length)

  const found = new Set<string>()
  for (const { index } of text.matchAll(AT)) {
    const start = index + 1
    const match = candidates.find(
      ({ key }) =>
        text.startsWith(key, start) &&
        !NAME_GOES_ON.test(text.slice(start + key.length, start + key.length + 3)),
    )
    if (match) found.add(match.name)
  }
  return [...found]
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
