const OPENING = /^(---|\+\+\+)[ \t]*\n/
/** The first line that is neither blank nor a comment. */
const FIRST_ENTRY = /(?:^|\n)[ \t]*([^\s#][^\n]*)/
const CLOSING = /\n(---|\+\+\+|\.\.\.)[ \t]*(?=\n|$)/g
const SETS_KEY = /^[\w"'][^:=]*[:=]/

/** YAML or TOML between fences, told from two thematic breaks by a first line that sets a key. */
export function frontMatterOf(markdown: string): string {
  const [opening, fence] = OPENING.exec(markdown) ?? []
  if (opening === undefined) return ''

  const rest = markdown.slice(opening.length)
  if (!SETS_KEY.test(FIRST_ENTRY.exec(rest)?.[1] ?? '')) return ''

  for (const { 0: closing, 1: mark, index } of rest.matchAll(CLOSING)) {
    if (mark === fence || mark === '...') return opening + rest.slice(0, index + closing.length + 1)
  }
  return ''
}
