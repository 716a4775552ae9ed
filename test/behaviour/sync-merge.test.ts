import { describe, expect, test } from 'vitest'
import { MergedPlan } from '../support/merged-plan.js'

const list = (...titles: string[]) => titles.map((title) => `- [ ] ${title}\n`).join('')
const PLAN = `# Plan\n\n${list('Write the parser', 'Test the lexer', 'Ship it')}`
const LETTERS = list('A', 'B', 'C', 'D', 'E')
const URGENT = ' <!-- pleach {"priority":0} -->'
const QUIET = { treeChanges: [], fileChanges: [], conflicts: [], held: [] }

describe('with no base', () => {
  test('an import makes every item and leaves the file as it is', async () => {
    const plan = new MergedPlan(PLAN)
    expect((await plan.settle()).again).toMatchObject(QUIET)
    expect(plan.outline()).toBe('Plan(Write the parser Test the lexer Ship it)')
    expect(plan.text).toBe(PLAN)
  })

  test('a write-out gives a line to all that is not archived', async () => {
    const plan = new MergedPlan('')
    plan.add('A')
    plan.add('Under it', plan.add('Old', undefined, undefined, { archived: true }))
    plan.add('B')
    expect((await plan.settle()).held).toEqual([])
    expect(plan.text).toBe(list('A', 'B'))
  })

  test('an adoption joins ticks, adds what one side has, and names other differences', async () => {
    const plan = new MergedPlan(`- [x] A\n${list(`B${URGENT}`, 'In the file')}`)
    plan.add('A')
    plan.add('Only a Creative')
    plan.add('B', undefined, undefined, { done: true, priority: 1 })

    const { again } = await plan.settle()
    expect(again.conflicts).toMatchObject([{ title: 'B', field: 'priority', file: '0', tree: '1' }])
    expect(plan.outline()).toBe('A Only a Creative B In the file')
    expect(plan.text).toBe(`- [x] A\n- [ ] Only a Creative\n- [x] B${URGENT}\n- [ ] In the file\n`)
    expect(plan.named('A').done).toBe(true)
  })

  test('an order that differs at an adoption is a conflict until a side is taken', async () => {
    const plan = new MergedPlan(list('A', 'B'))
    plan.add('B')
    plan.add('A')
    expect((await plan.settle()).again.conflicts).toMatchObject([{ field: 'order' }])
    await plan.settle({ take: 'file' })
    expect(plan.outline()).toBe('A B')
  })
})

describe('values', () => {
  test('different fields of one item go both ways, and tags merge as a set', async () => {
    const plan = await MergedPlan.of('- [ ] A <!-- pleach {"tags":["old","stale"]} -->\n')
    plan.text = '- [x] A <!-- pleach {"tags":["file","old"]} -->\n'
    Object.assign(plan.named('A'), { tags: ['stale', 'tree'], priority: 0 })

    expect((await plan.settle()).conflicts).toEqual([])
    expect(plan.named('A')).toMatchObject({ done: true, priority: 0, tags: ['file', 'tree'] })
    expect(plan.text).toContain('"tags":["file","tree"]')
  })

  test('a tick changes only its own row of the base', async () => {
    const plan = await MergedPlan.of(LETTERS)
    const before = new Set(plan.base.items.map((row) => JSON.stringify(row)))
    plan.named('C').done = true
    await plan.sync()
    const changed = plan.base.items.filter((row) => !before.has(JSON.stringify(row)))
    expect(changed).toMatchObject([{ id: plan.named('C').id }])
  })

  test('a conflict is still one after a visit to another version of the file', async () => {
    const plan = await MergedPlan.of(PLAN)
    plan.edit('Write the parser', 'Write the parser well')
    plan.named('Write').text = 'Write the parser fast'
    const conflict = { reason: 'both_changed', line: 3, file: 'Write the parser well' }
    expect((await plan.settle()).again.conflicts).toMatchObject([conflict])

    const edited = plan.text
    plan.edit('[ ] Ship', '[x] Ship')
    await plan.settle()
    plan.text = edited
    expect((await plan.settle()).conflicts).toMatchObject([conflict])
  })

  test('an untick is undone, and taking the file straight afterwards reopens the task', async () => {
    const plan = await MergedPlan.of('- [x] A\n')
    plan.text = '- [ ] A\n'
    expect(await plan.settle()).toMatchObject({ text: '- [x] A\n', held: [{ reason: 'unticked' }] })

    await plan.settle({ take: 'file' })
    expect([plan.text, plan.named('A').done]).toEqual(['- [ ] A\n', false])
  })

  test('an untick is named for as long as taking the file for a conflict would reopen it', async () => {
    const plan = await MergedPlan.of('- [x] A\n- [ ] Paint the door\n')
    plan.text = '- [ ] A\n- [ ] Paint the door red\n'
    plan.named('Paint').text = 'Paint the door blue'
    await plan.settle()
    expect(await plan.sync()).toMatchObject({
      conflicts: [{ reason: 'both_changed' }],
      held: [{ reason: 'unticked', title: 'A' }],
    })
  })

  test('an earlier text is held, an edit of it conflicts, and the tree overwrites it', async () => {
    const plan = await MergedPlan.of(PLAN)
    plan.edit('Test the lexer', 'Test the lexer twice')
    await plan.settle()
    plan.text = `${PLAN}\n`
    expect((await plan.settle()).again.held).toMatchObject([{ reason: 'earlier_text' }])

    plan.edit('Test the lexer', 'Test the lexer again')
    expect((await plan.settle()).again.conflicts).toMatchObject([{ field: 'text' }])

    plan.edit(' again', '')
    plan.named('Test').text = 'Test the lexer often'
    await plan.settle()
    expect(plan.text).toContain('Test the lexer often')
  })

  test('the tree follows what a tick ends', async () => {
    const plan = await MergedPlan.of('- [-] A\n')
    plan.named('A').done = true
    expect((await plan.settle()).held).toEqual([])
    expect([plan.text, plan.named('A').tags]).toEqual(['- [x] A\n', []])
  })

  test('what the tree refuses stays in the file, and is tried again', async () => {
    const plan = await MergedPlan.of(LETTERS)
    plan.edit('B', `B${URGENT}`)
    plan.refuse = () => 'Not now.'
    expect((await plan.settle()).again.conflicts).toMatchObject([
      { reason: 'refused', field: 'priority', why: 'Not now.' },
    ])

    plan.refuse = () => undefined
    await plan.settle()
    expect(plan.named('B').priority).toBe(0)
  })

  test('the base does not grow with the number of edits', async () => {
    const plan = await MergedPlan.of(PLAN)
    const sizeAfter = async (from: number) => {
      for (let round = from; round < from + 110; round++) {
        plan.named('Write').text = `Write the parser ${round}`
        await plan.sync()
      }
      return JSON.stringify(plan.base).length
    }
    const size = await sizeAfter(100)
    expect(await sizeAfter(300)).toBeLessThan(size * 1.05)
  })
})

describe('items on one side', () => {
  test('a line that is gone leaves its task, which it has again when it comes back', async () => {
    const plan = await MergedPlan.of(LETTERS)
    plan.edit('- [ ] B\n', '')
    expect((await plan.settle({ take: 'file' })).again.held).toMatchObject([
      { reason: 'line_gone' },
    ])

    plan.text = LETTERS
    expect(await plan.settle()).toMatchObject(QUIET)
  })

  test('taking the tree writes a gone line back, and pruning archives its task', async () => {
    const plan = await MergedPlan.of(LETTERS)
    plan.edit('- [ ] B\n', '')
    expect((await plan.settle({ take: 'tree' })).text).toBe(LETTERS)

    plan.edit('- [ ] D\n', '')
    expect((await plan.settle({ prune: true })).held).toEqual([])
    expect(plan.named('D').archived).toBe(true)

    plan.named('D').archived = false
    expect((await plan.settle()).text).toBe(LETTERS)
  })

  test('pruning a gone parent spares the children that stay', async () => {
    const plan = await MergedPlan.of('- [ ] Group\n  - [ ] A\n- [ ] B\n')
    plan.text = list('A', 'B')
    await plan.settle({ prune: true })
    expect(plan.all().filter(({ archived }) => archived)).toMatchObject([{ children: [] }])
  })

  test('lines of Creatives that left the plan make no new ones, and only prune removes them', async () => {
    const plan = await MergedPlan.of(LETTERS)
    plan.takeOut(plan.named('A'), 'trashed')
    plan.takeOut(plan.named('B'), 'moved_out')
    plan.takeOut(plan.named('C'), 'hidden')

    expect((await plan.settle()).held).toMatchObject([{ title: 'B', reason: 'moved_out' }])
    expect(plan.text).toBe(LETTERS.replace('A', 'A <!-- pleach {"archived":true} -->'))
    expect((await plan.settle({ prune: true })).text).toBe(list('C', 'D', 'E'))
    expect(plan.outline()).toBe('D E')
  })

  test('an edit of a line whose Creative is hidden waits for one who may read it', async () => {
    const plan = await MergedPlan.of(LETTERS)
    const hidden = plan.named('A')
    plan.takeOut(hidden, 'hidden')
    plan.edit('[ ] A', '[x] A')
    expect(await plan.settle()).toMatchObject(QUIET)

    plan.move(hidden, plan.top, 0)
    await plan.settle()
    expect(hidden.done).toBe(true)
  })

  test('a doubt stays open until it is settled, whatever else a sync learns', async () => {
    const plan = await MergedPlan.of(list('1.1 Build the audit log', '1.2 Split the search list'))
    plan.text = list('1.2 Describe outgoing mail')
    expect((await plan.settle()).again.conflicts).toMatchObject([{ reason: 'doubtful', line: 1 }])

    await plan.settle({ same: new Map([[1, 2]]) })
    expect(plan.named('1.2 Describe').id).toBe(2)
  })

  test('a wait outlives the absence of the line that it names', async () => {
    const plan = await MergedPlan.of(list('T1 Dig', 'T2 Build (depends on T1)'))
    const whole = plan.text
    for (const text of [list('T2 Build (depends on T1)'), `${whole}\n`]) {
      plan.text = text
      await plan.settle()
      expect(plan.waitsOf('T2')).toEqual(['T1 Dig'])
    }
  })
})

describe('places', () => {
  test('moves of different items both apply', async () => {
    const plan = await MergedPlan.of(LETTERS)
    plan.text = list('B', 'C', 'D', 'E', 'A', 'New')
    plan.move(plan.named('E'), plan.top, 0)
    expect((await plan.settle()).conflicts).toEqual([])
    expect(plan.outline()).toBe('E B C D A New')
    expect(plan.text).toBe(list('E', 'B', 'C', 'D', 'A', 'New'))
  })

  test.each([
    ['one item to two places', ['B', 'C', 'A', 'D', 'E'], 'A', 4, 'B C D E A'],
    ['one item both up and down', ['B', 'A', 'C', 'D', 'E'], 'B', 2, 'A C B D E'],
  ])('moving %s is a conflict', async (_, lines, moved, to, tree) => {
    const plan = await MergedPlan.of(LETTERS)
    plan.text = list(...lines)
    plan.move(plan.named(moved), plan.top, to)
    expect((await plan.settle()).again.conflicts[0]).toMatchObject({ field: 'order' })
    expect([plan.text, plan.outline()]).toEqual([list(...lines), tree])
  })

  test.each([
    ['file', 'B(A)'],
    ['tree', 'A(B)'],
  ])('moves that together make a cycle conflict until the %s is taken', async (take, outline) => {
    const plan = await MergedPlan.of(list('A', 'B'))
    plan.text = '- [ ] B\n  - [ ] A\n'
    plan.move(plan.named('B'), plan.named('A'))
    const { again } = await plan.settle()
    expect(again.conflicts).toMatchObject([{ reason: 'cycle' }, { reason: 'cycle' }])

    expect((await plan.settle({ take })).conflicts).toEqual([])
    expect(plan.outline()).toBe(outline)
  })

  test('one tick among 10,000 siblings is one edit', async () => {
    const plan = await MergedPlan.of(list(...Array.from({ length: 10_000 }, (_, n) => `Task ${n}`)))
    plan.edit('[ ] Task 5000', '[x] Task 5000')
    expect((await plan.sync()).edits).toEqual([{ kind: 'set', id: 5001, values: { done: true } }])
  })
})

describe('a file that is behind', () => {
  test('an earlier version sets nothing back, also after it is edited', async () => {
    const plan = await MergedPlan.of(LETTERS)
    plan.text = list('B', `C${URGENT}`, 'D', 'E', 'A')
    await plan.settle()

    plan.text = LETTERS
    await plan.settle()
    plan.edit('[ ] D', '[x] D')
    const { held, treeChanges } = await plan.settle()
    expect(held).toMatchObject([{ field: 'priority' }, { field: 'order', title: 'A' }])
    expect(treeChanges).toMatchObject([{ title: 'D', field: 'done' }])
  })

  test('an old order stays held when the tree adds an item', async () => {
    const plan = await MergedPlan.of(list('A', 'B', 'C'))
    plan.move(plan.named('A'))
    await plan.settle()

    plan.text = list('A', 'B', 'C')
    plan.add('New')
    expect((await plan.settle()).again.held[0]).toMatchObject({ field: 'order', reason: 'behind' })
  })

  test('only what was edited since the older version is taken', async () => {
    const plan = await MergedPlan.of(list(`A${URGENT}`, 'B'))
    const since = list('A', 'Dropped long ago', 'B')
    plan.text = since + list('Fresh idea')

    const { again } = await plan.settle({ since })
    expect(plan.outline()).toBe('A B Fresh idea')
    expect(again.held).toMatchObject([{ title: 'Dropped long ago' }, { field: 'priority' }])
    expect((await plan.settle({ take: 'tree' })).text).toBe(list(`A${URGENT}`, 'B', 'Fresh idea'))
  })
})

describe('a text that was not saved', () => {
  test('what it offered is written again, and edits made meanwhile are taken', async () => {
    const plan = await MergedPlan.of(LETTERS)
    Object.assign(plan.named('A'), { priority: 0 })
    plan.named('B').done = true
    plan.add('New')
    plan.move(plan.named('E'), plan.top, 0)
    await plan.ask()

    plan.edit('[ ] B', '[x] B')
    plan.edit('[ ] C', '[x] C')
    expect(await plan.settle()).toMatchObject({ conflicts: [], held: [] })
    expect(plan.text).toBe(`${list('E', `A${URGENT}`)}- [x] B\n- [x] C\n${list('D', 'New')}`)
  })

  test('an edit that builds on the offered words needs no other sign that they arrived', async () => {
    const plan = await MergedPlan.of(PLAN)
    plan.named('Write').text = 'Write the parser fast'
    await plan.sync()

    plan.edit('parser fast', 'parser fast and well')
    expect((await plan.settle()).conflicts).toEqual([])
    expect(plan.named('Write').text).toBe('Write the parser fast and well')
  })

  test('a third value is a conflict if the offer did not arrive, and an edit if it did', async () => {
    for (const isSaved of [false, true]) {
      const plan = await MergedPlan.of(PLAN)
      plan.named('Write').text = 'Write the parser fast'
      plan.add('New', plan.named('Plan'))
      await (isSaved ? plan.sync() : plan.ask())

      plan.edit('Write the parser', 'Now write the parser')
      expect((await plan.settle()).conflicts).toHaveLength(isSaved ? 0 : 1)
    }
  })
})

describe('in order', () => {
  const inOrder = { inOrder: true }

  test('waits follow new and moved items, and are never written', async () => {
    const plan = await MergedPlan.of(list('A', 'B', 'C'), inOrder)
    plan.add('New', plan.top, 1)
    plan.text = list('A', 'C', 'B')
    expect((await plan.settle()).text).toBe(list('A', 'New', 'C', 'B'))
    expect(['New', 'C', 'B'].map((name) => plan.waitsOf(name))).toEqual([['A'], ['New'], ['C']])
  })

  test('a tick changes no wait, and one that was removed stays removed', async () => {
    const plan = await MergedPlan.of(list('A', 'B', 'C'), inOrder)
    plan.named('C').blockers = []
    plan.text = '- [x] A\n- [x] B\n- [ ] C\n'
    expect((await plan.settle()).edits.map(({ kind }) => kind)).toEqual(['set', 'set'])
  })

  const FREE = ' <!-- pleach {"in_order":false} -->'

  test('a wait that is removed reaches the file and a new clone, and no tick brings one back', async () => {
    const plan = await MergedPlan.of(list('A', 'B', 'C'), inOrder)
    plan.named('C').blockers = []
    await plan.ask()
    expect((await plan.settle()).text).toBe(list('A', 'B', `C${FREE}`))
    expect((await MergedPlan.of(plan.text, inOrder)).waitsOf('C')).toEqual([])

    plan.edit('[ ] B', '[x] B')
    await plan.settle()
    expect(plan.waitsOf('C')).toEqual([])
  })

  test('the waits that remain are named, and one that words gave too does not come back', async () => {
    const plan = await MergedPlan.of(list('T1 [P] A', 'T2 [P] B', 'T3 C (depends on T1)'), inOrder)
    plan.named('T3').blockers = [plan.named('T2').id]
    expect((await plan.settle()).text).toContain('{"in_order":false,"blocked_by":["T2"]}')
    expect(plan.waitsOf('T3')).toEqual(['T2 [P] B'])
  })

  test('the file frees an item and puts it back in order, but an old file does neither', async () => {
    const plan = await MergedPlan.of(list('A', 'B'), inOrder)
    plan.text = list('A', `B${FREE}`)
    await plan.settle()
    expect(plan.waitsOf('B')).toEqual([])

    plan.text = list('A', 'B')
    expect((await plan.settle()).held).toMatchObject([{ field: 'blockers', reason: 'behind' }])
    expect(plan.waitsOf('B')).toEqual([])
    await plan.settle({ take: 'file' })
    expect(plan.waitsOf('B')).toEqual(['A'])
  })

  test('an old version in which an archived task is still open adds no wait for it', async () => {
    const plan = await MergedPlan.of(list('A', 'B', 'C'), inOrder)
    plan.named('B').archived = true
    await plan.settle()

    plan.text = list('A', 'B', 'C')
    expect((await plan.settle()).edits).toEqual([])
  })

  test('the waits of an import are not written when it is adopted', async () => {
    const plan = await MergedPlan.of(list('A', 'B', 'C'), inOrder)
    plan.base = { file: { versions: [] }, items: [] }
    plan.text = '- [x] A\n- [x] B\n- [ ] C\n'
    expect((await plan.settle()).fileChanges).toEqual([])
  })
})
