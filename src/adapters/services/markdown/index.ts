import type { Markdown } from '../../../ports/index.js'

/** The parser is loaded on first use, since most calls never need it. */
export const markdownIt: Markdown = {
  parse: async (markdown, limits) => (await import('./blocks.js')).parseBlocks(markdown, limits),
  toHtml: async (markdown) => (await import('./html.js')).renderHtml(markdown),
}
