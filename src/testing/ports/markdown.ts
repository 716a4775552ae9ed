import { expect } from 'vitest'
import type { Markdown } from '../../ports/index.js'
import { type Cases, declareSuite, type PortContractOptions } from './suite.js'

function parse(markdown: Markdown, source: string, limits = { depth: 9, items: 9 }) {
  return markdown.parse(source, limits)
}

const paragraph = (source: string) => ({ kind: 'paragraph', source })

export const MARKDOWN_CASES: Cases<Markdown> = {
  async 'blocks keep their source, without the indent of their lists'(create) {
    expect(
      await parse(await create(), '## A *b*\n\n- one\n  two\n  - [x] in\n\n---\n\n> said\n'),
    ).toMatchObject({
      blocks: [
        { kind: 'heading', level: 2, text: 'A *b*' },
        {
          kind: 'list',
          items: [[paragraph('one\ntwo'), { kind: 'list', items: [[paragraph('[x] in')]] }]],
        },
        { kind: 'rule' },
        { kind: 'quote', source: '> said' },
      ],
    })
  },

  async 'fenced code holds no headings or lists'(create) {
    const source = '```\n# no\n- no\n```'
    expect(await parse(await create(), source)).toMatchObject({
      blocks: [{ kind: 'other', source }],
    })
  },

  async 'a limit may be reached, and is named when it is crossed'(create) {
    const source = '# a\n\n- b\n  - c\n'
    expect(await parse(await create(), source, { depth: 2, items: 3 })).toHaveProperty('blocks')
    // The import checks the exact depth itself, and needs only to be spared a runaway.
    expect(await parse(await create(), `${'- '.repeat(9)}a`, { depth: 2, items: 99 })).toBe('depth')
    expect(await parse(await create(), source, { depth: 2, items: 2 })).toBe('items')
  },

  async 'a piece of a document is given the link definitions that it uses'(create) {
    const document = await parse(await create(), '[A] and [b]\n\n[a]: /one\n\n[b]: /two\n')
    expect(typeof document === 'object' && document.definitionsUsedBy('[A]')).toEqual(['[a]: /one'])
  },

  async 'HTML has no raw tag and no script link from the source'(create) {
    const html = await (await create()).toHtml('**a** <script>b</script> [c](javascript:d)')
    expect(html).toContain('<strong>a</strong>')
    expect(html).not.toMatch(/<script|href="javascript/)
  },
}

export function markdownContract(options: PortContractOptions<Markdown>): void {
  declareSuite('Markdown', MARKDOWN_CASES, options)
}
