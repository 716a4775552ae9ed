/** The source of a regular expression that matches any of the texts as they stand. */
export function anyOf(texts: readonly string[]): string {
  return texts.map((text) => text.replace(/[$()*+./?[\\\]^{|}]/g, '\\$&')).join('|')
}
