import MarkdownIt from 'markdown-it'

// With `html` off, tags come out as text. The parser itself refuses `javascript:` links.
const renderer = new MarkdownIt('default', { html: false, linkify: true })

export function renderHtml(markdown: string): string {
  return renderer.render(markdown)
}
