/** What a reader throws for text that is not YAML. */
export class YamlError extends Error {
  override readonly name = 'YamlError'

  constructor(
    message: string,
    /** Counted from 1, in the text that was given. */
    readonly line: number,
  ) {
    super(message)
  }
}

export interface Yaml {
  /**
   * Loads the parser. The reader gives records, lists and text, and `null` for an empty document.
   * Every scalar stays text, so `007` and `1.10` keep their digits. It throws a `YamlError`.
   */
  reader(): Promise<(text: string) => unknown>
}
