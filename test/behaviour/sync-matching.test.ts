import { describe, expect, it } from 'vitest'
import { matchItems } from '../../src/domain/sync/match/match.js'
import type { KnownItem, MatchOptions, ReadItem } from '../../src/domain/sync/match/matching.js'

/** Each space in front nests a line, `x ` ticks it and `> ` makes it a note. */
function outline(lines: readonly string[]): ReadItem[] {
  const open: number[] = []
  return lines.map((line, at) => {
    const [, indent = '', mark, text = ''] = /^( *)(?:([x>]) )?(.*)/s.exec(line) ?? []
    open[indent.length] = at
    return { text, parent: open[indent.length - 1], done: mark === 'x', note: mark === '>' }
  })
}

/** For each line its known item, `new`, or its candidates if it is in doubt. */
function match(
  before: readonly string[],
  after: readonly string[],
  more: Record<number, Partial<KnownItem>> = {},
  options?: MatchOptions,
) {
  const known = outline(before).map((item, at) => ({ ...item, texts: [item.text], ...more[at] }))
  const found = matchItems(outline(after), known, options)
  return found.known.map(
    (index, at) => index ?? found.doubts.find(({ item }) => item === at)?.candidates ?? 'new',
  )
}

const SHOP = ['T1 Set up the repository', 'T2 Write the cart parser', 'T3 Publish the price list']

describe('an item stays the same', () => {
  it('when it is moved and renumbered', () => {
    const after = ['T1 Publish the price list', 'T2 Choose a logo', 'T3 Set up the repository']
    expect(match(SHOP, [...after, 'T4 Write the cart parser'])).toEqual([2, 'new', 0, 1])
  })

  it('when it keeps only its label and its place', () => {
    expect(match(SHOP, SHOP.with(1, 'T2 Read baskets from JSON'))).toEqual([0, 1, 2])
  })

  it('when it is reworded while all around it are renumbered', () => {
    const after = ['T1 Choose a logo', 'T2 Set up the repository', 'T3 Write a fast cart parser']
    expect(match(SHOP, [...after, 'T4 Publish the price list'])).toEqual(['new', 0, 1, 2])
  })

  it.each([
    ['Depoly', 'Deploy'],
    ['Login', 'Login page'],
    ['Write the cart parser', 'Write a parser for carts and orders'],
    ['ログイン画面を作成する', 'ログイン画面とフォームを作成'],
    ['Ship it\n\nOn Monday.', 'Ship it\n\nAsk the printers first, and wait for their proofs.'],
  ])('when %j becomes %j', (before, after) => {
    expect(match(['Plan', before, 'Party'], ['Plan', after, 'Party'])).toEqual([0, 1, 2])
  })

  it('when it is a heading with new words over the same children', () => {
    const before = ['Server', ' Store orders', ' Write tests', 'Client', ' Draw', ' Write tests']
    const after = ['Browser', ' Draw', ' Write tests', 'Back end', ' Store orders', ' Write tests']
    expect(match(before, after)).toEqual([3, 4, 5, 0, 1, 2])
  })

  it('when the file has the text that it has in the tree, or had once', () => {
    const more = { 0: { texts: ['Paint', 'Varnish'] }, 1: { earlier: ['#Saw'] } }
    const hashOf = (text: string) => `#${text}`
    expect(match(['Paint', 'Cut'], ['Saw', 'Varnish'], more, { hashOf })).toEqual([1, 0])
  })

  it('when its line was gone and comes back under another parent', () => {
    const gone = { 1: { isAbsent: true } }
    expect(match(['Now', ' Paint', 'Later'], ['Now', 'Later', ' Paint'], gone)).toEqual([0, 2, 1])
  })

  it('when an annotation or the caller names it, whatever its words', () => {
    const known = ['Paint', 'Cut'].map((text, key) => ({ texts: [text], parent: undefined, key }))
    const items = [
      { text: 'Saw', parent: undefined, key: 1 },
      { text: 'Varnish', parent: undefined },
    ]
    expect(matchItems(items, known, { same: new Map([[1, 0]]) }).known).toEqual([1, 0])
  })
})

describe('items with one text', () => {
  it('are told apart by their parents, when one of them is reworded', () => {
    const before = ['Cart', ' Write tests', 'Till', ' Write tests']
    expect(match(before, before.with(1, ' Write unit tests'))).toEqual([0, 1, 2, 3])
  })

  it('are told apart by their neighbours, when one of them goes', () => {
    const before = ['Paint', 'Review', 'Cut', 'Review', 'Glue']
    expect(match(before, ['Paint', 'Cut', 'Review', 'Glue'])).toEqual([0, 2, 3, 4])
  })

  it('are told apart by their children, when they change places', () => {
    const after = ['Round', ' Cut', 'Round', ' Paint']
    expect(match(['Round', ' Paint', 'Round', ' Cut'], after)).toEqual([2, 3, 0, 1])
  })

  it('keep their order when one gets the number of the other', () => {
    const after = ['T1 Paint', 'T2 Review', 'T3 Review']
    expect(match(['T1 Review', 'T2 Review'], after)).toEqual(['new', 0, 1])
  })

  it('are one task if both sides added it in one place, and two in different places', () => {
    const before = ['Cart', ' Write tests', 'Till']
    const added = { 1: { isAbsent: true, isNew: true } }
    expect(match(before, before, added)).toEqual([0, 1, 2])
    expect(match(before, ['Cart', 'Till', ' Write tests'], added)).toEqual([0, 2, 'new'])
  })
})

describe('an item is new', () => {
  it('when it has only the place of one that went', () => {
    expect(match(['Paint', 'Cut'], ['Paint', 'Order wood'])).toEqual([0, 'new'])
  })

  it('when another branch used its label for something else', () => {
    const gone = { 2: { isAbsent: true } }
    expect(match(SHOP, SHOP.with(2, 'T3 Choose a logo'), gone)).toEqual([0, 1, 'new'])
  })
})

describe('a match is in doubt', () => {
  it('for both halves of a task that was split, until the caller names one', () => {
    const before = ['Plan', 'Write the parser and the printer', 'Ship']
    const after = ['Plan', 'Write the parser', 'Write the printer', 'Ship']
    expect(match(before, after)).toEqual([0, [1], [1], 2])
    expect(match(before, after, {}, { same: new Map([[2, 1]]) })).toEqual([0, 'new', 1, 2])
  })

  it('when the label points to one line and the words to another', () => {
    const after = [...SHOP.with(2, 'T3 Choose a logo'), 'T4 Publish the whole price list']
    expect(match(SHOP, after)).toEqual([0, 1, [2], [2]])
  })

  it('when an open task has the label of a finished one and none of its words', () => {
    const before = SHOP.with(2, 'x T3 Publish the price list')
    expect(match(before, SHOP.with(2, 'T3 Choose a logo'))).toEqual([0, 1, [2]])
  })

  it('between tasks from one pattern, in different places', () => {
    const task = (name: string) => `Write the integration tests for the ${name} portal in tests/web`
    const after = ['staff', 'guest', 'admin'].map(task)
    expect(match(['student', 'staff', 'guest'].map(task), after)).toEqual([1, 2, [0]])
  })

  it('never between notes', () => {
    const after = ['Plan', ' > Use oak', ' > Use pine']
    expect(match(['Plan', ' > Use oak and pine'], after)).toEqual([0, 1, 'new'])
  })
})

it('matches a thousand items of which none kept its text', () => {
  const before = Array.from({ length: 1000 }, (_, at) => `Move the table part${at} to the server`)
  const after = before.map((text) => `${text} today`)
  expect(match(before, after)).toEqual(before.map((_, at) => at))
})
