import { describe, expect, it } from 'vitest'
import { allNodes, lines, treeWorkspace } from '../support/creative-calls.js'
import { exported } from '../support/exported.js'

const nameOf = (node) => node.description.split('\n')[0].split(' (')[0]

async function imported(plan: string | string[], more = {}) {
  const w = await treeWorkspace()
  const report = await w.importText([plan].flat().join('\n'), more)
  const nodes = allNodes((await w.json({ level: 100 })).creatives)
  const named = (id) => nameOf(nodes.find((node) => node.id === id))
  const readyIds = async () => (await w.call('creative_ready')).creatives.map(({ id }) => id)
  return {
    w,
    report,
    nodes,
    found: Object.fromEntries((report.unmapped ?? []).map((one) => [one.kind, one.examples])),
    waits: nodes.flatMap((node) =>
      node.blocked_by ? `${nameOf(node)} < ${node.blocked_by.map(named).join(', ')}` : [],
    ),
    /** What is ready at each round, when every round completes all of it. */
    rounds: async () => {
      const rounds = []
      for (let ids = await readyIds(); ids.length > 0; ids = await readyIds()) {
        rounds.push(ids.map(named).join(' + '))
        await w.call('creative_complete', { ids })
      }
      return rounds
    },
  }
}

describe('a box', () => {
  it.each([
    ['- [ ]* A', 0, ['optional']],
    ['- [ ]\\* A', 0, ['optional']],
    ['- [x]* A', 1, ['optional']],
    ['- [-] A', 0, ['in-progress']],
    ['- [/] A', 0, ['in-progress']],
    ...['[]', '[  ]', '[>]', '[?]', '[!]', '[❌]', '[\u00a0]', '［\u3000］', '☐', '**[ ]**'].map(
      (box) => [`- ${box} A`, 0, []],
    ),
    ...['[ x]', '[X ]', '[✓]', '[✔️]', '[✅]', '☑'].map((box) => [`- ${box} A`, 1, []]),
    ['- [ ]A', 0, []],
    ['## [ ] A', 0, []],
    ['[ ] A', 0, []],
    ['-[x] A', 1, []],
    ['• [ ] A', 0, []],
  ])('as in %j is a task, at %i', async (line, progress, tags) => {
    const { nodes, found } = await imported(['- [x] Other', '', line])
    expect(nodes[1]).toMatchObject({ description: 'A', note: false, progress, tags })
    expect(found).toEqual({})
  })

  it('keeps the emphasis around and after it', async () => {
    const { nodes } = await imported(['- **[x] A** b', '- [ ]*C* d'])
    expect(nodes.map(({ description }) => description)).toEqual(['**A** b', '*C* d'])
  })

  it('with a tilde is on hold, and still counts as open', async () => {
    const { report, rounds } = await imported(['# Plan', '- [x] A', '- [~] B'])
    expect(report.tree[0].progress).toBe(0.5)
    expect(report.tree[0].children[1].hold).toBe('marked [~] in the plan')
    expect(await rounds()).toEqual([])
  })

  it.each(['[P] A', '[1] A', '[US1] A', '[x](/u) A', '`[ ]` is a box', 'an array: number[]'])(
    'is not what %j has',
    async (text) => {
      const { nodes, found } = await imported(['- [x] Other', `- ${text}`])
      expect(nodes[1]).toMatchObject({ description: text, note: true })
      expect(found).toEqual({})
    },
  )

  it('is a task where Markdown would join its line to the item above', async () => {
    const { w } = await imported(['- [ ] A', '      - [ ] B', '-[ ] C', '[x] D', '  - [ ] E'])
    expect(await w.shape()).toBe('A(B) C D(E)')
  })

  it('that is not counted is reported with its line, after front matter too', async () => {
    const stray = ['| a | [ ] |', '> - [~] quoted', '    - [ ] code', '- a [x] b', '- \\[ \\] c']
    const plan = ['---\na: 1\n---', '| A | B |\n|-|-|', stray.join('\n\n'), '- [x] Counted']
    const { found, report } = await imported(plan.join('\r\n'))
    expect(report.task_count).toBe(1)
    expect(found).toEqual({
      uncounted_box: stray.map(
        (text, at) => `line ${6 + 2 * at}: ${text.replace(/^- /, '').trim()}`,
      ),
    })
  })

  it.each(['T2 [~] b', '[O] b', '⬜ b'])('as in %j is reported', async (text) => {
    const { found } = await imported(['- [x] A', `- ${text}`])
    expect(found).toEqual({ uncounted_box: [`line 2: ${text}`] })
  })

  it('with no list mark nests by its indent, but an empty list is none', async () => {
    const { w } = await imported(['[ ] A', '  [x] B', '[] is returned'])
    expect(await w.shape()).toBe('A(B)')
  })

  it('of a parent is reported when its children say otherwise', async () => {
    const { found } = await imported([
      '- [x] A\n  - [ ] a',
      '- [ ] B\n  - [x] b',
      '- [ ] C\n  - [x] c\n  - [ ] d',
      '- [x] D\n  - a note',
    ])
    expect(found).toEqual({
      parent_box: [
        'line 1: "A" is ticked, but work under it is open',
        'line 3: "B" is open, but reads done',
      ],
    })
  })
})

describe('a dependency in words', () => {
  const before = ['- [ ] T001', '- [ ] T002', '- [ ] T003']

  it.each([
    ['(depends on T001, T003)', 'T001, T003'],
    ['(Depends on: t1 and `T003`)', 'T001, T003'],
    ['(blocked by **T002**; see the notes)', 'T002'],
    ['(depends on both T001 and T002)', 'T001, T002'],
    ['(depends\u00a0on T001,\n  T002;  [T003](#t3))', 'T001, T002, T003'],
    ['\n  - **Depends on:**\n    - T001 for the schema\n    - T003', 'T001, T003'],
    ['(after T001-T003)', 'T001, T002, T003'],
    ['(requires T002–003)', 'T002, T003'],
    ['\n  - **Dependencies**: T001 (the schema), T002', 'T001, T002'],
    ['\n  - Details\n    - _Depends: T003_', 'T003'],
    ['\n\n  It depends on T002 for its types.', 'T002'],
  ])('%j makes blockers', async (words, blockers) => {
    const { waits, found } = await imported([...before, `- [ ] T004 ${words}`.replace(' \n', '\n')])
    expect(waits).toEqual([`T004 < ${blockers}`])
    expect(found).toEqual({})
  })

  it.each([
    'no longer depends on T001',
    'does not depend on T001',
    'does **not** depend on T001',
    'cannot depend on T001',
    '~~(depends on T001)~~',
    '<!-- depends on T001 -->',
    '(requires 3-factor login)',
    '(after 3:30 pm)',
    '(needs 3,024 px)',
    `has ${'T1, and1, '.repeat(25)}x depends on it`,
    'reruns the tests after T001',
    'prints `x depends on T001`',
    'depends on 3 services',
    '\n  ```\n  depends on T001\n  ```',
  ])('is not what %j says', async (words) => {
    const { waits, found } = await imported([...before, '- [ ] 3. Three', `- [ ] T004 ${words}`])
    expect({ waits, found }).toEqual({ waits: [], found: {} })
  })

  it('may name numbers and phases, and be stated apart from its task', async () => {
    const { waits } = await imported([
      '## Phase 1\n- [ ] 1.1\n- [ ] 1.2\n  - _Depends: 1.1_\n  - _Requirements: 2.1_',
      '## Phase 2\n- [ ] 2.1\n- [ ] 2.2',
      '## Order\n- **Phase 2**: Depends on Phase 1\n- 2.1-2.2 depend on 1.2\n- All depends on 1.1',
    ])
    expect(waits).toEqual(['1.2 < 1.1', 'Phase 2 < Phase 1', '2.1 < 1.2', '2.2 < 1.2'])
  })

  it('belongs to the task that it names', async () => {
    const { waits, found } = await imported([
      '# Phase 1\n- [ ] T1\n- [ ] T2\n- [ ] T3\n  - The deploy in T5 depends on T1',
      '# Phase 2\n- [ ] T4\n- [ ] T5',
      '# Order\n- T2 depends on T1 and T4 depends on T3\n- T9 depends on T1\n- US2 depends on US1',
      '- **Build (Phase 2)**: Depends on Phase 1',
    ])
    expect(waits).toEqual(['T2 < T1', 'Phase 2 < Phase 1', 'T4 < T3', 'T5 < T1'])
    expect(found).toEqual({ missing_id: ['line 11: T9'] })
  })

  it('is refused when its ranges multiply past the limit', async () => {
    const w = await treeWorkspace()
    const plan = `${lines(1001, (at) => `- [ ] T${at}`)}\n\nT0-T1000 depend on T0-T1000`
    expect((await w.refuses('too_large', () => w.importText(plan))).error).toContain('in words')
  })

  it('under a heading of notes holds up nothing', async () => {
    const plan = ['# Plan', '## Phase 1\n- [ ] A', '## Later\n**Prerequisites**: Phase 1']
    expect(await imported(plan)).toMatchObject({ waits: [], found: {} })
  })

  it('is reported when it leads nowhere, to several tasks, or in a circle', async () => {
    const { waits, found } = await imported([
      '- [ ] T1 (depends on T2, T99)',
      '- [ ] T2 (depends on T1, T3)',
      '- [ ] T3 first\n- [ ] T3 again',
    ])
    expect(waits).toEqual(['T2 < T1'])
    expect(found).toEqual({
      missing_id: ['line 1: T99'],
      ambiguous_id: ['line 2: T3'],
      impossible_blocker: ['line 1: "T1 (depends on T2, T99)" → "T2 (depends on T1, T3)"'],
    })
  })

  it('stays away after an export, once its blocker was taken out', async () => {
    const { w, nodes } = await imported(['- [ ] T1', '- [ ] T2 (depends on T1)'])
    await w.update(nodes[1].id, { blocked_by: [] })
    expect((await imported(await exported(w))).waits).toEqual([])
  })
})

describe('in_order', () => {
  const inOrder = (plan) => imported(plan, { in_order: true })

  it('offers one step at a time, and neighbours marked [P] together', async () => {
    const { rounds, report } = await inOrder([
      '# One\n- [ ] A\n- [ ] [P] B\n- a note\n- [ ] C (P)\n- [ ] D',
      '# Two\n- [ ] [P] E\n- [ ] [P] F\n  - [ ] G\n  - [ ] H',
    ])
    expect(report.tree[1].open_blockers).toEqual([report.tree[0].id])
    expect(await rounds()).toEqual(['A', '[P] B + C', 'D', '[P] E + G', 'H'])
  })

  it('lets nothing pass an open item because a later one is ticked', async () => {
    const { rounds } = await inOrder(['- [ ] A', '- [x] B', '- [ ] C\n  - [x] c', '- [ ] D'])
    expect(await rounds()).toEqual(['A', 'D'])
  })

  it('gives way to a dependency on a later item', async () => {
    const plan = ['- [ ] T1', '- [ ] T2 (depends on T4)', '- [ ] T3', '- [ ] T4']
    const { rounds, found } = await inOrder(plan)
    expect(found).toEqual({})
    expect(await rounds()).toEqual(['T1', 'T3', 'T4', 'T2'])
  })

  it('gives way to an annotation that says the opposite', async () => {
    const { rounds, found } = await inOrder([
      '- [ ] A <!-- pleach {"blocked_by":[1]} -->',
      '- [ ] B <!-- pleach {"id":1} -->',
    ])
    expect(found).toEqual({ impossible_blocker: ['line 2: "B" → "A"'] })
    expect(await rounds()).toEqual(['B', 'A'])
  })

  it('takes 100 parallel items before one, and refuses more', async () => {
    const w = await treeWorkspace()
    const plan = (count) => `${lines(count, (at) => `- [ ] [P] n${at}`)}\n- [ ] Last`
    const refusal = await w.refuses('too_large', () => w.importText(plan(101), { in_order: true }))
    expect(refusal.error).toContain('under one parent')
    expect((await w.importText(plan(100), { in_order: true })).task_count).toBe(101)
  })
})

describe('names in an annotation', () => {
  it('are labels or whole titles, and those that fit no one item are reported', async () => {
    const { waits, found } = await imported([
      '- [ ] T01 A',
      '- [ ] Write it',
      '- Write it',
      '- [ ] Twin',
      '- [ ] Twin',
      '- [ ] Z <!-- pleach {"blocked_by":["t1","Write it","Twin","Write"]} -->',
    ])
    expect(waits).toEqual(['Z < T01 A, Write it'])
    expect(found).toEqual({ ambiguous_id: ['line 6: Twin'], missing_id: ['line 6: Write'] })
  })

  it('overrule what a note says of the item', async () => {
    const plan = ['- [ ] T1', '- [ ] T2 <!-- pleach {"blocked_by":[]} -->', '', 'T2 depends on T1']
    expect((await imported(plan)).waits).toEqual([])
  })
})
