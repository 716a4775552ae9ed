import { describe, expect, test, vi } from 'vitest'
import { markdownIt } from '../../src/adapters/services/markdown/index.js'
import { EditedPlan, planFile } from '../support/plan-files.js'

async function rewritten(text: string, edit: (plan: EditedPlan) => unknown, reading = {}) {
  const plan = new EditedPlan(await planFile(text, reading))
  edit(plan)
  return plan.file.rewrite(plan.wanted())
}

/** The text after an edit, all of which could be written. */
async function after(text: string, edit: (plan: EditedPlan) => unknown, reading = {}) {
  const { file, unwritten } = await rewritten(text, edit, reading)
  expect(unwritten).toEqual([])
  return file.text
}

const set = (start: string, values: object) => (plan: EditedPlan) =>
  Object.assign(plan.named(start), values)
const said = (keys: object) => `<!-- pleach ${JSON.stringify(keys)} -->`

describe('reading', () => {
  test.each([
    ['followed by words', `# Plan\n\n- [ ] Write ${said({ priority: 1 })} the parser\n`, 3],
    ['a paragraph of its own', `- [ ] Write the parser\n\n  ${said({ priority: 1 })}\n`, 3],
  ])('an annotation that is %s is refused by its line', async (_, text, line) => {
    await expect(planFile(text)).rejects.toThrow(`first line (line ${line}: `)
  })

  test('an annotation in code is text', async () => {
    const comment = said({ priority: 1 })
    const { items } = await planFile(`- [ ] Read \`${comment}\` too\n\n~~~\n${comment}\n~~~\n`)
    expect(items.map(({ values }) => values.priority)).toEqual([2, 2])
  })

  test('items have their values, parents, lines and blockers', async () => {
    const { items } = await planFile(
      '\ufeff# Plan\r\n\r\n- [x] T1 Cafe\u0301\r-\n- [-]* T2 B (after T1, T9)\n- [ ] T3 C',
      { inOrder: true },
    )
    expect(items).toMatchObject([
      { line: 1, parent: undefined, values: { text: 'Plan', note: false } },
      { line: 3, parent: 0, values: { text: 'T1 Café', done: true } },
      { line: 4, values: { text: '(untitled)', note: true } },
      { line: 5, values: { tags: ['in-progress', 'optional'] }, blockers: [1], follows: [] },
      { line: 6, blockers: [], follows: [3], hasUnknownBlocker: false },
    ])
    expect(items[3].hasUnknownBlocker).toBe(true)
  })

  test('a Markdown adapter that gives no lines is refused by name', async () => {
    const blocks = [{ kind: 'heading', level: 1, text: 'A' }]
    const markdown = { ...markdownIt, parse: async () => ({ blocks, definitionsUsedBy: () => [] }) }
    await expect(planFile('# A', {}, markdown)).rejects.toThrow('this Markdown adapter')
  })

  test('a blocker that an import would leave out is left out and reported', async () => {
    const { items, findings } = await planFile('- [ ] T1 (after T2)\n- [ ] T2 (after T1)\n')
    expect(items.map(({ blockers }) => blockers)).toEqual([[], [0]])
    expect(findings).toMatchObject([{ kind: 'impossible_blocker', count: 1 }])
  })
})

describe('boxes', () => {
  test.each([
    ['- [ ] A', '- [x] A'],
    ['\ufeff-\u00a0[ ]\tA e\u0301 \r\n', '\ufeff-\u00a0[x]\tA e\u0301 \r\n'],
    ['- [] A\n', '- [x] A\n'],
    ['- [?] A\n', '- [x] A\n'],
    ['- [-] A\n', '- [x] A\n'],
    ['- [~] A\n', '- [x] A\n'],
    ['- [ ]* A\n', '- [x]* A\n'],
    ['- ☐ A\n', '- ☑ A\n'],
    ['- **[ ]** A\n', '- **[x]** A\n'],
    ['- ［　］ A\n', '- ［x］ A\n'],
    ['## [ ] A ##\n', '## [x] A ##\n'],
    ['[ ] A\n===\n', '[x] A\n===\n'],
    ['Text\n-[ ] A\n', 'Text\n-[x] A\n'],
    ['- - [ ] A\n', '- - [x] A\n'],
    ['-\n  [ ] A\n', '-\n  [x] A\n'],
  ])('a tick changes one character of %j', async (text, ticked) => {
    expect(await after(text, set('A', { done: true }))).toBe(ticked)
  })

  test('any number of ticks reads the file once more', async () => {
    const parse = vi.fn<typeof markdownIt.parse>((text, limits) => markdownIt.parse(text, limits))
    const plan = new EditedPlan(
      await planFile('- [ ] A\n'.repeat(50), {}, { ...markdownIt, parse }),
    )
    for (const node of plan.nodes) node.done = true
    expect((await plan.file.rewrite(plan.wanted())).file.text).toBe('- [x] A\n'.repeat(50))
    expect(parse).toHaveBeenCalledTimes(2)
  })

  test('an item that is indented after a rule keeps its indent', async () => {
    expect(await after('- [ ] A\n---\n  * [ ] B\n', set('A', { done: true }))).toBe(
      '- [x] A\n---\n  * [ ] B\n',
    )
  })

  test('an untick empties the box', async () => {
    expect(await after('1. [✔️] A\n', set('A', { done: false }))).toBe('1. [ ] A\n')
  })

  test('a plan without boxes gets none, which would make notes of its other tasks', async () => {
    const done = await after('- A\n- B\n', set('A', { done: true }))
    expect(done).toBe(`- A ${said({ progress: 1 })}\n- B\n`)
    expect(await after(done, set('A', { done: false }))).toBe('- A\n- B\n')
    expect(await after('- A\n', (plan) => plan.add('B'))).toBe('- A\n- B\n')
  })

  test('a box loses what it stood for when that is taken away', async () => {
    expect(await after('- [-]* A\n', set('A', { tags: [] }))).toBe('- [ ] A\n')
    expect(await after('- [~] A\n', set('A', { hold: '' }))).toBe('- [ ] A\n')
  })
})

describe('texts and annotations', () => {
  test('a new title keeps the box, the comment and the body', async () => {
    const around = (title) =>
      `* [X]  ${title}  <!-- pleach { "priority": 1 } -->\r\n\r\n\r\n\tBody\r\n`
    const edit = (plan) => (plan.nodes[0].text = plan.nodes[0].text.replace('Old', '1. New'))
    expect(await after(around('Old'), edit)).toBe(around('1. New'))
  })

  test('the lines of a body that did not change keep their bytes', async () => {
    expect(
      await after(
        '# A\n\n\ne\u0301\r\ntwo\n\n- [ ] B\n',
        set('A', { text: 'A\n\né\nnew\n\nmore' }),
      ),
    ).toBe('# A\n\n\ne\u0301\r\nnew\r\n\r\nmore\r\n\n- [ ] B\n')
  })

  test('a text that Markdown would take apart is quoted, until it is plain again', async () => {
    const quoted = await after('- [ ] A\n- [ ] B\n', set('A', { text: 'A\n\n- one\n- two' }))
    expect(quoted).toBe(`- [ ] A ${said({ quoted: true })}\n  > - one\n  > - two\n- [ ] B\n`)
    expect(await after(quoted, set('A', { text: 'A' }))).toBe('- [ ] A\n- [ ] B\n')
  })

  test('keys are added after those that are there, and an empty comment goes', async () => {
    const text = `- [ ] A ${said({ tags: ['x'], id: 4 })}\n`
    expect(await after(text, set('A', { priority: 0 }))).toBe(
      `- [ ] A ${said({ tags: ['x'], id: 4, priority: 0 })}\n`,
    )
    expect(await after(`- [ ] A ${said({ hold: 'x' })}\n`, set('A', { hold: '' }))).toBe(
      '- [ ] A\n',
    )
  })

  test('a comment leaves a line break after it', async () => {
    expect(await after('- [ ] A  \n  b\n', set('A', { archived: true }))).toBe(
      `- [ ] A ${said({ archived: true })}  \n  b\n`,
    )
  })

  test('a new link definition is quoted only where it would change another text', async () => {
    const edit = set('A', { text: 'A [g]\n\n[g]: /url' })
    expect(await after('- [ ] A\n- [ ] B\n', edit)).toBe('- [ ] A [g]\n\n  [g]: /url\n- [ ] B\n')
    expect(await after('- [ ] A\n- [ ] B [g]\n', edit)).toBe(
      `- [ ] A [g] ${said({ quoted: true })}\n  > [g]: /url\n- [ ] B [g]\n`,
    )
  })

  test('a table that is reworded to a paragraph does not become the body of its heading', async () => {
    expect(await after('# P\n\n| a |\n|-|\n\n- [ ] A\n', set('|', { text: 'Gone' }))).toBe(
      '# P\n\n- Gone\n- [ ] A\n',
    )
  })

  test('a link definition stays where it is, and goes with its last use', async () => {
    const text = '- [ ] A [g]\n- [ ] B\n\n[g]: /url\n'
    expect(await after(text, set('A', { text: 'Z [g]\n\nMore\n\n[g]: /url' }))).toBe(
      '- [ ] Z [g]\n\n  More\n- [ ] B\n\n[g]: /url\n',
    )
    expect(await after(text, set('A', { text: 'A' }))).toBe('- [ ] A\n- [ ] B\n\n')
  })
})

describe('blockers', () => {
  const waits =
    (waiter, ...blockers) =>
    (plan) =>
      (plan.named(waiter).blockers = blockers.map((at) => plan.nodes[at]))

  test('they are named by label, else by title, else by an id', async () => {
    expect(
      await after('- [ ] T01 A\n- [ ] B\n- [ ] C\n- [ ] C\n- [ ] D\n', waits('D', 0, 1, 3)),
    ).toBe(
      `- [ ] T01 A\n- [ ] B\n- [ ] C\n- [ ] C ${said({ id: 1 })}\n- [ ] D ${said({ blocked_by: ['T01', 'B', 1] })}\n`,
    )
  })

  test('a name follows its item through a rewording, and an unknown one is kept', async () => {
    const text = (title, names) => `- [ ] ${title}\n- [ ] B ${said({ blocked_by: names })}\n`
    expect(await after(text('A', ['Lost', 'A']), set('A', { text: 'Z' }))).toBe(
      text('Z', ['Lost', 'Z']),
    )
  })

  test('words that give the wanted blockers need no comment, and others are overruled', async () => {
    const text = '- [ ] T1 A\n- [ ] T2 B\n'
    const reword = set('T2', { text: 'T2 B (after T1)' })
    expect(await after(text, (plan) => [reword(plan), waits('T2', 0)(plan)])).toBe(
      '- [ ] T1 A\n- [ ] T2 B (after T1)\n',
    )
    expect(await after(text, reword)).toBe(
      `- [ ] T1 A\n- [ ] T2 B (after T1) ${said({ blocked_by: [] })}\n`,
    )
  })

  test('one that a note states can be taken away', async () => {
    expect(await after('- [ ] 1.1 A\n- [ ] 1.2 B\n  - _Depends: 1.1_\n', waits('1.2'))).toBe(
      `- [ ] 1.1 A\n- [ ] 1.2 B ${said({ blocked_by: [] })}\n  - _Depends: 1.1_\n`,
    )
  })
})

describe('new, removed and moved items', () => {
  test.each([
    ['* [ ] A\r\n* [x] B', '* [ ] A\r\n* [x] B\r\n* [ ] New'],
    ['1) [ ] A\n\n2) [ ] B\n', '1) [ ] A\n\n2) [ ] B\n\n3) [ ] New\n'],
    ['1. [ ] A\n1. [ ] B\n', '1. [ ] A\n1. [ ] B\n1. [ ] New\n'],
    ['## A\n\n- [ ] B\n', '## A\n\n- [ ] B\n\n## [ ] New\n'],
  ])('a new item is written like its siblings in %j', async (text, expected) => {
    expect(await after(text, (plan) => plan.add('New'))).toBe(expected)
  })

  test('a new child is indented as the file does it, and goes before a rule', async () => {
    expect(
      await after('# P\n- [ ] A\n\t- [ ] a\n- [ ] B\n\n---\n\n# Q\n', (plan) => {
        plan.add('b', plan.named('B'))
        plan.add('q', plan.named('Q'))
      }),
    ).toBe('# P\n- [ ] A\n\t- [ ] a\n- [ ] B\n\t- [ ] b\n\n---\n\n# Q\n\n- [ ] q\n')
  })

  test('a subtree is written into an empty file with headings for its sections', async () => {
    const text = await after('', (plan) => {
      const root = plan.add('Release\n\nBy Friday.')
      const build = plan.add('Build', root)
      const compile = plan.add('Compile', build, 0, { done: true })
      plan.add('Use -O2', compile, 0, { note: true })
      plan.add('```sh\nmake\n```', build, 1, { note: true })
      const ship = plan.add('Ship', root)
      plan.add('Publish', ship, 0, { blockers: [compile] })
      plan.add('', ship, 1, { origin: compile })
    })
    expect(text).toBe(
      `# Release\n\nBy Friday.\n\n## Build\n\n- [x] Compile ${said({ id: 1 })}\n  - Use -O2\n\n` +
        `\`\`\`sh\nmake\n\`\`\`\n\n## Ship\n\n- [ ] Publish ${said({ blocked_by: ['Compile'] })}\n` +
        `- Compile ${said({ link: 1 })}\n`,
    )
  })

  test('front matter, and tasks that hold only notes, are written out as they came', async () => {
    const text = '---\na: b\n---\n\n# Plan\n\n- [ ] 1. A\n  - a\n- [x] 2. B\n  - b\n'
    const wanted = (await planFile(text)).items.map((item) => ({ ...item, from: undefined }))
    expect((await (await planFile('')).rewrite(wanted)).file.text).toBe(text)
  })

  test('a removed item takes only its own lines', async () => {
    expect(
      await after('# P\n\n- [ ] A\n  more\n- [ ] B\n', (plan) => plan.remove(plan.named('A'))),
    ).toBe('# P\n\n- [ ] B\n')
  })

  test('a remark that comes to stand under a title does not become its body', async () => {
    expect(await after('# P\n\n- [ ] A\n\nRemark\n', (plan) => plan.remove(plan.named('A')))).toBe(
      '# P\n\n---\n\nRemark\n',
    )
  })

  test('a moved item carries its bytes and its children to their new indent', async () => {
    expect(
      await after('- [X]  A\n  e\u0301\n  * b\n10. [ ] C\n', (plan) =>
        plan.move(plan.named('A'), plan.named('C')),
      ),
    ).toBe('10. [ ] C\n    - [X]  A\n      e\u0301\n      * b\n')
  })

  test('a section changes its level, or becomes a list, as its new place needs', async () => {
    const text = '# A\n\n- [ ] a\n\n# B\n\nBody\n\n## C\n\n- [ ] c\n'
    expect(await after(text, (plan) => plan.move(plan.named('B'), plan.named('A')))).toBe(
      '# A\n\n- [ ] a\n\n## B\n\nBody\n\n### C\n\n- [ ] c\n',
    )
    expect(await after(text, (plan) => plan.move(plan.named('B'), plan.named('a')))).toBe(
      '# A\n\n- [ ] a\n  - B\n\n    Body\n    - C\n      - [ ] c\n',
    )
  })

  test('what cannot be written is named, and the rest is written', async () => {
    const { file, indexes, unwritten } = await rewritten(
      '- [ ] A\n\n```\nnever closed\n',
      (plan) => {
        plan.named('A').done = true
        plan.add('B')
      },
    )
    expect(file.text).toBe('- [x] A\n\n```\nnever closed\n')
    expect(indexes).toEqual([0, 1, undefined])
    expect(unwritten).toEqual([{ item: 2, why: expect.stringContaining('cannot be added') }])
  })
})
