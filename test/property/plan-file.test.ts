import fc from 'fast-check'
import { expect, test } from 'vitest'
import { times } from '../support/fuzz-dice.js'
import { editPlan } from '../support/plan-edits.js'
import { EditedPlan, planFile } from '../support/plan-files.js'

// Each W becomes a word of its own, and each L a label.
const TIDY = [
  [
    '\n# W\n',
    '\n## W\n',
    '\n### [ ] W\n',
    '\nW W\n',
    '\n---\n',
    '\n| W |\n|-|\n',
    '\n```\nW\n```\n',
  ],
  ['- [ ] L W', '- [x] W', '- [ ] W\n  - [X] W\n  - W', '* [-] W\n\n  W\n', '1. [ ]* W\n   W'],
  ['- [ ] W\n\t- [~] We\u0301', '-\u00a0[ ] W (after T1)', '- W [g]', '\n[g]: /url\n'],
].flat()
const MESSY = [
  ['W W', '# W', '### W ##', '- W', '* [x] W', '+ [ ] W W  ', '7. [ ] L W', '-', '- # W', '- > W'],
  ['===', '---', '```', '> W', '| W | W |', '|-|-|', '', '', '', '- - [ ] W', '-\t[ ] W', '#'],
  ['[ ] W', '-[x] W', '- [~] W', '- ☐ W', '- **[ ] W**', '<div>W', '- W <!-- W -->', '[g]: /url'],
  ['- [ ] W <!-- pleach {"priority":1} -->', '- [ ] W [g]', '- [ ]', '-\u00a0[ ] We\u0301'],
].flat()

const messyLine = fc
  .tuple(fc.constantFrom('', '', '', ' ', '  ', '    ', '\t'), fc.constantFrom(...MESSY))
  .map((parts) => parts.join(''))

function documents(piece: fc.Arbitrary<string>) {
  const ends = fc.constantFrom(['\n'], ['\r\n'], ['\r'], ['\n', '\r\n', '\r\n'])
  return fc
    .tuple(fc.array(piece, { maxLength: 14, size: 'max' }), ends, fc.boolean(), fc.boolean())
    .map(([pieces, ends, hasMark, hasEnd]) => {
      let [words, labels, lines] = [0, 0, 0]
      return ((hasMark ? '\ufeff' : '') + pieces.join('\n') + (hasEnd ? '\n' : ''))
        .replace(/(?<=\[g\]:[^]*)\[g\]:/g, '[W]:')
        .replaceAll('W', () => `w${words++}`)
        .replaceAll('L', () => `T${++labels}`)
        .replaceAll('\n', () => ends[lines++ % ends.length])
    })
}

const number = fc.noBias(fc.nat(999))
const throws = fc.array(fc.tuple(number, number, number, number), { maxLength: 5 })
const linesOf = (text: string) => text.replace(/^\ufeff/, '').match(/[^\r\n]*(?:\r\n?|\n|$)/g)

async function rewriteAndRead(text: string, edits) {
  const plan = new EditedPlan(await planFile(text))
  const touched = editPlan(plan, edits)
  const wanted = plan.wanted()
  const { file, indexes, unwritten } = await plan.file.rewrite(wanted)
  const { items } = await planFile(file.text)
  expect(file.items).toEqual(items)

  const indexOf = (at) => indexes[at]
  for (const [at, { values, parent, blockers, from }] of wanted.entries()) {
    if (unwritten.some(({ item }) => item === at)) continue

    // A box's tag and hold end with it, and an item without a box follows the boxes under it.
    const read = items[indexOf(at)]
    const lasting = ({ tags, hold, note, ...rest }) => ({
      ...rest,
      tags: tags.filter((tag) => tag !== 'in-progress'),
      hold: hold.replace(/^marked.*/, ''),
      note: plan.file.items[from]?.values.note === values.note || note,
    })
    expect(lasting(read.values)).toEqual(lasting(values))
    expect(read.parent).toBe(indexOf(parent))
    expect(new Set(read.blockers)).toEqual(new Set(blockers.map(indexOf)))
  }
  if (unwritten.length === 0) expect(indexes).toEqual([...items.keys()])
  return { plan, touched, written: file.text, unwritten }
}

test('a tidy plan takes every edit, and reads as it was wanted', async () => {
  const property = fc.asyncProperty(
    documents(fc.constantFrom(...TIDY)),
    throws,
    async (text, edits) => {
      expect((await rewriteAndRead(text, edits)).unwritten).toEqual([])
    },
  )
  await fc.assert(property, { seed: 1, numRuns: times(300) })
})

test('a messy file reads as it was wanted, but for what is named as unwritten', async () => {
  const property = fc.asyncProperty(documents(messyLine), throws, async (text, edits) => {
    const { written } = await rewriteAndRead(text, edits)
    if (edits.length === 0) expect(written).toBe(text)
  })
  await fc.assert(property, { seed: 2, numRuns: times(300) })
})

test('the lines of other items keep their bytes and their order', async () => {
  // Not blockers or moves, which may give another item an id or another form.
  const edit = fc.tuple(fc.constantFrom(0, 2, 3, 4, 5, 9), number, number, number)
  const pieces = fc.constantFrom(...TIDY.filter((piece) => !piece.includes('after')))
  const property = fc.asyncProperty(
    documents(pieces),
    fc.array(edit, { maxLength: 4 }),
    async (text, edits) => {
      const { plan, touched, written } = await rewriteAndRead(text, edits)
      const others = plan.all().filter((node) => !touched.has(node))
      const words = new Set(others.flatMap((node) => node.text.match(/w\d+/g) ?? []))
      const isOthers = (line) => words.has(/w\d+/.exec(line)?.[0])
      // Only a last line may gain or lose its line end.
      const last = [text, written].map((one) => linesOf(one).findLast(Boolean)?.trimEnd())
      const kept = (one) =>
        linesOf(one)
          .filter(isOthers)
          .map((line) => (last.includes(line.trimEnd()) ? line.trimEnd() : line))
      // A note that comes to say "after T1" is overruled on the task that it stands under.
      expect(kept(written.replaceAll(' <!-- pleach {"blocked_by":[]} -->', ''))).toEqual(kept(text))
    },
  )
  await fc.assert(property, { seed: 3, numRuns: times(300) })
})

test('a tick in a messy file changes one character', async () => {
  const property = fc.asyncProperty(documents(messyLine), number, async (text, pick) => {
    const plan = new EditedPlan(await planFile(text))
    const lines = linesOf(text)
    const open = plan.nodes.filter(
      ({ text: own, from }) =>
        new RegExp(`(\\[[ ~]\\]|☐) ${/w\d+/.exec(own)?.[0]}(?!\\d)`).test(
          lines[plan.file.items[from].line - 1],
        ) && !plan.nodes[from].note,
    )
    fc.pre(open.length > 0)
    open[pick % open.length].done = true

    const { file } = await plan.file.rewrite(plan.wanted())
    expect(file.text).toHaveLength(text.length)
    expect(text.split('').filter((unit, at) => file.text[at] !== unit)).toHaveLength(1)
  })
  await fc.assert(property, { seed: 4, numRuns: times(200) })
})
