import MarkdownIt, { type Token } from 'markdown-it'
import { type ComponentChild, h, type VNode } from 'preact'
import { useMemo, useState } from 'preact/hooks'
import { clipPoint, formatNumber } from '../../../../domain/core/index.js'
import { useViewer } from '../api/viewer.js'
import { Button } from './button.js'
import { anyOf } from './patterns.js'

/** More than this is laid out only when someone asks for it. */
const FIRST_CHARS = 12_000

const SAFE_LINK = /^(?:https?:\/\/|mailto:)/i
const TASK_BOX = /^\[([ xX])\] /

// With `html` off, a tag is text. Tokens become elements directly, so no HTML is ever parsed.
const parser = new MarkdownIt('default', { html: false, linkify: true })

interface Context {
  readonly names: readonly string[]
  /** Links cannot nest, so none is rendered inside one of ours. */
  readonly hasLinks: boolean
}

/** `whole` is for a text that its caller has clipped, or that was asked for. */
export function Markdown({ text, whole = false }: { text: string; whole?: boolean }): VNode {
  const { team } = useViewer()
  const [isWhole, setWhole] = useState(whole)
  const shown = isWhole ? text : text.slice(0, clipPoint(text, FIRST_CHARS))
  const nodes = useMemo(
    () => nodesOf(parser.parse(shown, {}), { names: team.map(({ name }) => name), hasLinks: true }),
    [shown, team],
  )
  return (
    <div class="markdown" dir="auto">
      {nodes}
      {shown.length < text.length && (
        <Button onClick={() => setWhole(true)}>
          Show all {formatNumber(text.length)} characters
        </Button>
      )}
    </div>
  )
}

/** The first line of a description. */
export function Title({ text }: { text: string }): VNode {
  const cells = /^\|(.+)\|$/.exec(text)?.[1]?.split('|')
  const line = cells?.map((cell) => cell.trim()).join(' · ') ?? text.replace(/^#{1,6}\s+/, '')
  const isPlain = !/[`*_[\\&~]/.test(line)
  return (
    <bdi>
      {isPlain ? line : nodesOf(parser.parseInline(line, {}), { names: [], hasLinks: false })}
    </bdi>
  )
}

function nodesOf(tokens: readonly Token[], context: Context): ComponentChild[] {
  const top: ComponentChild[] = []
  const open: { token: Token; children: ComponentChild[] }[] = []
  for (const [at, token] of tokens.entries()) {
    if (token.nesting === 1) {
      open.push({ token, children: [] })
      continue
    }
    const closed = token.nesting === -1 ? open.pop() : undefined
    const startsItem = tokens[at - 2]?.type === 'list_item_open'
    const node = closed
      ? elementOf(closed.token, closed.children, context)
      : leafOf(token, context, startsItem)
    const siblings = open.at(-1)?.children ?? top
    siblings.push(node)
  }
  return top
}

function elementOf(token: Token, children: ComponentChild[], context: Context): ComponentChild {
  if (token.hidden) return children
  switch (token.type) {
    case 'link_open':
      return linkOf(token.attrGet('href'), children, context)
    case 'heading_open':
      // Below the page's own headings.
      return h(`h${Math.min(6, Number(token.tag[1]) + 2)}`, null, children)
    case 'ordered_list_open':
      return <ol start={Number(token.attrGet('start') ?? 1)}>{children}</ol>
    case 'table_open':
      return (
        <div class="wide" tabIndex={0}>
          <table>{children}</table>
        </div>
      )
    default:
      return h(token.tag, null, children)
  }
}

function leafOf(token: Token, context: Context, startsItem: boolean): ComponentChild {
  switch (token.type) {
    case 'inline': {
      const [first] = token.children ?? []
      const [box, mark] = (startsItem && TASK_BOX.exec(first?.content ?? '')) || []
      if (!first || !box) return nodesOf(token.children ?? [], context)
      first.content = first.content.slice(box.length)
      return [
        <span class="task-box">{mark === ' ' ? '☐ ' : '☑ '}</span>,
        nodesOf(token.children ?? [], context),
      ]
    }
    case 'softbreak':
    case 'hardbreak':
      return <br />
    case 'hr':
      return <hr />
    case 'code_inline':
      return <code>{token.content}</code>
    case 'fence':
    case 'code_block':
      return <pre>{token.content}</pre>
    case 'image':
      // Loading it would tell another site who reads this.
      return linkOf(token.attrGet('src'), [token.content || 'image'], context)
    default:
      return withMentions(token.content, context.names)
  }
}

function linkOf(
  target: unknown,
  children: ComponentChild[],
  { hasLinks }: Context,
): ComponentChild {
  const href = String(target)
  if (!hasLinks || !SAFE_LINK.test(href)) return children
  return (
    <a href={href} target="_blank" rel="noopener noreferrer">
      {children.length === 0 ? href : children}
    </a>
  )
}

function withMentions(text: string, names: readonly string[]): ComponentChild {
  if (names.length === 0 || !text.includes('@')) return text
  const longestFirst = names.toSorted((a, b) => b.length - a.length)
  const mention = new RegExp(`(?<![\\p{L}\\p{N}_])(@(?:${anyOf(longestFirst)}))(?![\\w-])`, 'iu')
  return text
    .split(mention)
    .map((part, at) => (at % 2 === 1 ? <span class="mention">{part}</span> : part))
}
