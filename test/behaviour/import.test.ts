import { describe, expect, it } from 'vitest'
import { allNodes, lines, treeWorkspace } from '../support/creative-calls.js'

async function imported(markdown: string, more = {}) {
  const w = await treeWorkspace()
  const report = await w.importText(markdown, more)
  const nodes = allNodes((await w.json({ level: 100, html: true })).creatives)
  const texts = (isNote: boolean) =>
    nodes.filter(({ note }) => note === isNote).map(({ description }) => description)
  return { w, report, nodes, notes: texts(true), work: texts(false) }
}

describe('importing Markdown', () => {
  it.each([
    ['# A\n## B\n### C\n#### D\n##### E\n###### F\n## G', 'A(B(C(D(E(F)))) G)'],
    ['### A\n# B\n### C\n## D ##', 'A B(C D)'],
    ['A\n===\nB\n---\n- C', 'A(B(C))'],
    ['- A\n  * B\n    + C\n- D', 'A(B(C)) D'],
    ['1. A\n   1) B\n10. C\n    - D', 'A(B) C(D)'],
    ['- A\n\t- B\n - C', 'A(B) C'],
    ['\ufeff# A\r\n- B\r  - C\r\n', 'A(B(C))'],
    ['#\u00a0A\n-\u00a0[x]\u00a0B\n  1.\u00a0C\u00a0D', 'A(B(C\u00a0D))'],
    ['# A\n\n***\n\n# B', 'A B'],
    ['---\n# A\n---\n# B', 'A B'],
    ['-\n  - A', '(untitled)(A)'],
  ])('nests %j as %s', async (markdown, shape) => {
    expect(await (await imported(markdown)).w.shape()).toBe(shape)
  })

  it('reads checkboxes as progress', async () => {
    const { nodes } = await imported('- [x] A\n- [X] B\n1. [ ] C\n- [x](u) D')
    expect(nodes.map(({ description, progress }) => [description, progress])).toEqual([
      ['A', 1],
      ['B', 1],
      ['C', 0],
      ['[x](u) D', 0],
    ])
  })

  it('makes the paragraphs straight after a heading or item its body', async () => {
    const { work, notes } = await imported('# A\none\n\ntwo\n- B\n  wraps\n\n  three')
    expect(work).toEqual(['A\n\none\n\ntwo', 'B\nwraps\n\nthree'])
    expect(notes).toEqual([])
  })

  it('makes one note of a table and of fenced code, whatever is in them', async () => {
    const [table, code] = ['| a | b |\n|---|---|\n| 1 | 2 |', '```sh\n# no\n\n- [ ] <no>\n```']
    const { nodes, notes } = await imported(`# A\n${table}\n\n- B\n${code.replace(/^/gm, '  ')}`)
    expect(notes).toEqual([table, code])
    expect(nodes[1].description_html).toMatch(/^<table>/)
    expect(nodes[3].description_html).toMatch(/^<pre><code[^>]*># no\n\n- \[ \] &lt;no&gt;/)
  })

  it('keeps all other text as notes, in place', async () => {
    const blocks = [
      '---\ntitle: T\n---',
      'before',
      '# A',
      '> - quoted\n> more',
      '    indented',
      '<div>\nraw\n</div>',
      '- B',
      'after',
    ]
    const { nodes, work } = await imported(blocks.join('\n\n'))
    expect(nodes.map(({ description }) => description)).toEqual(
      blocks.map((block) => block.replace(/^[#-] /, '')),
    )
    expect(work).toEqual(['A', 'B'])
  })

  it('keeps links and images resolving, by reference too', async () => {
    const { nodes } = await imported(
      '- [a](/a) ![i](/i.png)\n- [b][Ref] ![j][pic]\n- [ref]\n\n[REF]: /b "T"\n[pic]: /j.png\n[spare]: /s',
    )
    expect(nodes[0].description_html).toContain('<a href="/a">a</a> <img src="/i.png" alt="i">')
    expect(nodes[1].description_html).toContain(
      '<a href="/b" title="T">b</a> <img src="/j.png" alt="j">',
    )
    expect(nodes[2].description_html).toContain('href="/b"')
    expect(nodes.slice(3)).toMatchObject([{ description: '[spare]: /s', note: true }])
  })

  it('keeps a definition in its place within a body', async () => {
    expect((await imported('# A\n[b]: /b\n\ntext')).work).toEqual(['A\n\n[b]: /b\n\ntext'])
  })

  it('keeps a quote whole when its lines wrap without a marker', async () => {
    expect((await imported('> a\nb\n> c\n- D')).notes).toEqual(['> a\nb\n> c'])
  })

  it('leaves code alone that only looks like a link', async () => {
    const { notes } = await imported('# [A][1]\n```\nrows[1]\n```\n\n[1]: /one')
    expect(notes).toEqual(['```\nrows[1]\n```'])
  })

  it('copies a definition although the text quotes it as code', async () => {
    const { nodes } = await imported('- [a] is set by `[a]: /x`\n\n[a]: /x')
    expect(nodes[0].description_html).toContain('<a href="/x">a</a>')
  })

  it('counts only checkboxes as work in a checklist, unless all_tasks is set', async () => {
    const plan = '# Plan\n## Why\n- context\n## Do\n- [x] A\n  - detail\n- [x] B'
    const { report, work } = await imported(plan)
    expect(work).toEqual(['Plan', 'Do', 'A', 'B'])
    expect(report).toMatchObject({
      created_count: 7,
      task_count: 2,
      note_count: 3,
      tree: [{ progress: 1 }],
    })
    expect((await imported(plan, { all_tasks: true })).report).toMatchObject({
      task_count: 3,
      note_count: 0,
      tree: [{ progress: 0.25 }],
    })
  })

  it('goes after the children of its parent, and moves its progress', async () => {
    const w = await treeWorkspace()
    const parent_id = await w.add('P')
    await w.add('A', parent_id)
    expect(await w.importText('- [x] B', { parent_id })).toMatchObject({
      success: true,
      parent_id,
      created_count: 1,
      tree: [{ title: 'B' }],
      truncated: false,
    })
    expect(await w.shape({ progress_min: 0.5 })).toBe('P(A B)')
  })

  it.each([160, 400, 1000])('cuts tree[] to a budget of %i, and says so', async (max_chars) => {
    const { report } = await imported(
      lines(50, (at) => `- n${at}`),
      { max_chars },
    )
    expect(report).toMatchObject({ created_count: 50, truncated: true })
    expect(JSON.stringify(report).length).toBeLessThanOrEqual(max_chars)
  })

  it.each([
    '<script>alert(1)</script>',
    'a <img src=x onerror=alert(1)>',
    '[a](javascript:alert(1))',
    '[a][b]\n\n[b]: JaVaScRiPt:alert(1)',
    '![a](data:text/html,x)',
    '<vbscript:x>',
  ])('renders %j as plain text', async (markdown) => {
    const html = (await imported(markdown)).nodes.map((node) => node.description_html).join('')
    expect(new Set(html.match(/<[^>]*>/g))).toEqual(new Set(['<p>', '</p>']))
  })
})

describe('an import is refused', () => {
  it('without a document, or a parent to write to', async () => {
    const w = await treeWorkspace()
    const reader = await w.person('reader', { access: 'read' })
    await w.refuses('invalid', () => w.importText(' \n'))
    await w.refuses('not_found', () => w.importText('# A', { parent_id: 999 }))
    await w.refuses('forbidden', () => reader.importText('# A'))
    const refusal = await w.refuses('invalid', () =>
      w.call('creative_import_service', { markdown: '# A' }),
    )
    expect(refusal.error).toContain('parent_id')
  })

  it('past 100 levels, counting those above it', async () => {
    const w = await treeWorkspace()
    const nested = (depth) => lines(depth, (at) => `${'  '.repeat(at)}- n`)
    const parent_id = await w.add('P')
    for (const depth of [101, 600]) await w.refuses('too_large', () => w.importText(nested(depth)))
    await w.refuses('too_large', () => w.importText(nested(100), { parent_id }))
    expect((await w.importText(nested(100))).created_count).toBe(100)
  })

  it.each([
    ['lines', '-\n'.repeat(1_000_001)],
    ['levels', '- '.repeat(100_000) + 'a'],
    ['combining marks', 'a' + '\u0301\u0316'.repeat(51)],
    ['link definitions', `[a]: /${'x'.repeat(100_000)}\n\n${'- [a]\n'.repeat(300)}`],
  ])('by name, with too many %s', async (name, markdown) => {
    const w = await treeWorkspace()
    expect((await w.refuses('too_large', () => w.importText(markdown))).error).toContain(name)
  })

  it('past 10 MB, counted in bytes', async () => {
    const w = await treeWorkspace()
    const full = `# ${'é'.repeat(524_286)}a\n`.repeat(10)
    await w.refuses('too_large', () => w.importText(`${full}a`))
    expect((await w.importText(full)).created_count).toBe(10)
  })
})
