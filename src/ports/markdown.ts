/** A CommonMark or GFM block. `source` is its Markdown, without the indent of enclosing lists. */
export type Block = BlockContent & {
  /** The line on which it starts, from 1. Without it, what an import reports names no lines. */
  readonly line?: number
}

type BlockContent =
  | { readonly kind: 'heading'; readonly level: number; readonly text: string }
  | { readonly kind: 'list'; readonly items: readonly (readonly Block[])[] }
  | { readonly kind: 'rule' }
  | { readonly kind: 'paragraph' | 'definition' | 'quote' | 'other'; readonly source: string }

export interface MarkdownDocument {
  readonly blocks: readonly Block[]
  /** The source of each link definition that a piece of this document refers to. */
  definitionsUsedBy(source: string): string[]
}

export interface MarkdownLimits {
  /**
   * The depth of lists within lists. It stops runaway nesting, and may let a level or two more
   * through.
   */
  readonly depth: number
  /** The number of headings and list items together. */
  readonly items: number
}

export interface Markdown {
  /**
   * Stops as soon as the document crosses a limit, and resolves to the name of that limit.
   * A quote straight under a line that ends in an HTML comment is just its `>` lines: nothing in
   * it counts towards a limit or defines a link.
   */
  parse(markdown: string, limits: MarkdownLimits): Promise<MarkdownDocument | keyof MarkdownLimits>
  /** HTML that is safe to put in a page: raw HTML in the source comes out as text. */
  toHtml(markdown: string): Promise<string>
}
