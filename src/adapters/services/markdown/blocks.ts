import MarkdownIt, { type StateBlock, type Token } from 'markdown-it'
import type { Block, MarkdownDocument, MarkdownLimits } from '../../../ports/index.js'
import { frontMatterOf } from './front-matter.js'
import { isQuoteLine, quoteHorizon, sealedQuote } from './quotes.js'

/** An escape is matched too, so that no search for a label starts inside one. */
const LABEL = /\\.|\[((?:[^\\[\]]|\\.){1,999})\]/gs
/** A line of `- - - …` would be read to its end at each level, as a possible thematic break. */
const LONGEST_RULE = 10_000
const TABLE_PARTS = new Set(['tr', 'th', 'td'])

class OverLimit extends Error {
  constructor(readonly limit: keyof MarkdownLimits) {
    super(limit)
  }
}

export function parseBlocks(
  markdown: string,
  limits: MarkdownLimits,
): MarkdownDocument | keyof MarkdownLimits {
  const frontMatter = frontMatterOf(markdown)
  const parser = new BlockParser(limits, frontMatter.split('\n').length)
  try {
    const blocks = parser.parse(markdown.slice(frontMatter.length))
    if (frontMatter) {
      blocks.unshift({ kind: 'other', source: frontMatter.trimEnd(), line: 1 })
      parser.verbatim.add(frontMatter.trimEnd())
    }
    return { blocks, definitionsUsedBy: (source) => parser.definitionsUsedBy(source) }
  } catch (error) {
    if (error instanceof OverLimit) return error.limit
    throw error
  }
}

/**
 * markdown-it tells only which lines a block is on. So a rule of ours runs each of its rules, and
 * takes the block's text while the parser still knows how far the enclosing list indents it.
 */
class BlockParser {
  // Past `maxNesting` markdown-it drops text without a word, so our own limit has to come first.
  private readonly md = new MarkdownIt('default', { html: true, maxNesting: 1000 })
  private readonly leaves = new Map<Token, Block>()
  private readonly definitions = new Map<string, string>()
  /** The sources of code and front matter, in which brackets are no links. */
  readonly verbatim = new Set<string>()

  constructor(
    limits: MarkdownLimits,
    private readonly firstLine: number,
  ) {
    const { block } = this.md
    const allRules = block.ruler.getRules('')
    block.ruler.disable('hr')
    const longLineRules = block.ruler.getRules('')
    block.ruler.enable('hr')
    block.ruler.before('table', 'source', (state, start, end) => {
      const first = state.tokens.length
      const length = (state.eMarks[start] ?? 0) - (state.bMarks[start] ?? 0)
      const rules = length > LONGEST_RULE ? longLineRules : allRules
      const parseUpTo = (last: number) => rules.some((rule) => rule(state, start, last, false))
      const matched = isQuoteLine(state, start)
        ? sealedQuote(state, start, end) || parseUpTo(quoteHorizon(state, start, end))
        : parseUpTo(end)
      if (matched) this.keepSource(state, first, start)
      return matched
    })

    let items = 0
    block.State = class extends block.State {
      override push(type: string, tag: string, nesting: -1 | 0 | 1): Token {
        // Only a table's source is wanted, and a token for each cell would take far more room.
        const last = this.tokens.at(-1)
        const isInTable = last?.type === 'thead_open' || last?.type === 'tbody_open'
        if (isInTable && (type === 'inline' || TABLE_PARTS.has(tag))) return last

        const isItem = type === 'list_item_open' || type === 'heading_open'
        if (isItem && ++items > limits.items) throw new OverLimit('items')
        // A list and its item are a level each, and a table has four of its own.
        if (this.level > limits.depth * 2 + 4) throw new OverLimit('depth')
        return super.push(type, tag, nesting)
      }
    }
  }

  parse(markdown: string): Block[] {
    const tokens: Token[] = []
    this.md.block.parse(markdown, this.md, {}, tokens)

    const top: Block[] = []
    const containers = [top]
    const lists: Block[][][] = []
    for (const token of tokens) {
      const leaf = this.leaves.get(token)
      if (leaf) {
        containers.at(-1)?.push(leaf)
      } else if (token.type === 'list_item_open') {
        const item: Block[] = []
        lists.at(-1)?.push(item)
        containers.push(item)
      } else if (token.type === 'list_item_close') {
        containers.pop()
      } else if (token.nesting === 1) {
        const items: Block[][] = []
        containers.at(-1)?.push({ kind: 'list', items })
        lists.push(items)
      } else {
        lists.pop()
      }
    }
    return top
  }

  definitionsUsedBy(source: string): string[] {
    if (this.verbatim.has(source)) return []

    const used = new Set<string>()
    for (const [, label] of source.matchAll(LABEL)) {
      const definition = label && this.definitions.get(this.md.utils.normalizeReference(label))
      if (definition) used.add(definition)
    }
    return [...used]
  }

  /** Leaves one token for any block but a list. */
  private keepSource(state: StateBlock, first: number, startLine: number): void {
    const token = state.tokens[first]
    if (!token || token.type.endsWith('_list_open')) return

    const source = state.getLines(startLine, state.line, state.blkIndent, false).trimEnd()
    const block = blockOf(token, state.tokens[first + 1], source)
    if (token.type === 'fence' || token.type === 'code_block') this.verbatim.add(source)
    const label = String(token.meta?.label)
    if (block.kind === 'definition' && !this.definitions.has(label))
      this.definitions.set(label, block.source)

    state.tokens.length = first
    this.leaves.set(state.push('leaf', '', 0), { ...block, line: this.firstLine + startLine })
  }
}

function blockOf(token: Token, inline: Token | undefined, source: string): Block {
  switch (token.type) {
    case 'heading_open':
      return { kind: 'heading', level: Number(token.tag.slice(1)), text: inline?.content ?? '' }
    case 'hr':
      return { kind: 'rule' }
    case 'paragraph_open':
      return { kind: 'paragraph', source: source.replace(/^[ \t]+/, '') }
    case 'reference_definition':
      return { kind: 'definition', source: source.trimStart() }
    case 'blockquote_open':
      return { kind: 'quote', source }
    default:
      return { kind: 'other', source }
  }
}
