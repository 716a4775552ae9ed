import fc from 'fast-check'
import { expect, test } from 'vitest'
import { allNodes, treeWorkspace } from '../support/creative-calls.js'
import { exported } from '../support/exported.js'
import { times } from '../support/fuzz-dice.js'
import { dump } from '../support/workspace.js'

// Each W becomes a word of its own.
const LINES = [
  ['W W', '# W', '### W ##', '- W', '* [x] W', '+ [ ] W W', '1. W', '-', '- # W', '- > W'],
  ['===', '---', '***', '```', '~~~ W', '> W', '> - W', '| W | W |', '|-|-|', 'W: W', '', ''],
  ['[ ] W', '-[x] W', '- [~] W', '- [ ]* W', '- **[ ] W**'],
  ['<div>W', '</div>', '<!-- W -->', '- W <!-- W -->', '[W]: /W', '[W](/W)', '[W', '+++'],
].flat()
const line = fc.tuple(fc.constantFrom('', '', ' ', '  ', '    ', '\t'), fc.constantFrom(...LINES))

test('an import loses no word of a document, and keeps their order', async () => {
  const wordsOf = (text) => text.match(/w\d+/g)
  const property = fc.asyncProperty(fc.array(line, { maxLength: 30, size: 'max' }), async (all) => {
    let count = 0
    const source = [...all.map((parts) => parts.join('')), 'W'].join('\n')
    const markdown = source.replaceAll('W', () => `w${count++}`)

    const w = await treeWorkspace()
    await w.importText(markdown)
    const nodes = allNodes((await w.json({ level: 100 })).creatives)
    expect(wordsOf(nodes.map((node) => node.description).join(' '))).toEqual(wordsOf(markdown))
  })
  await fc.assert(property, { seed: 3, numRuns: times(200) })
})

const PIECES = [
  ['a', 'Plan', 'b c', '\n', '\n', '\n\n', '\n\n', ' ', '    ', '\t', '\r\n', '\r', '\u00a0'],
  ['# ', '- ', '1. ', '> ', '```', '---', '===', '| a |', '|-|', '[x] ', '[ ]', '[a]', ': /u'],
  ['[~] ', '[]', '[ ]* ', '☐ ', '-[x] ', 'T1 ', 'T1 ', ' (depends on T1)', ' (depends on T1)'],
  ['[', '\\', '<!--', '-->', '<!-- pleach {"note":true} -->', '<div>', '&#13;', '&', '#', '*'],
  ['e\u0301', '\u0338', '\u212b', '버그', '😀', '\ufeff', '\u2028', '\u001b', '(untitled)', '…'],
].flat()
const text = fc
  .array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 8 })
  .map((pieces) => pieces.join(''))
  .filter((one) => one.trim() !== '')
const name = fc.constantFrom('ui', 'a,b', '-->', 'e\u0301', '"]: x', '<b> | c')
const sometimes = (arbitrary) => fc.oneof(fc.constant(undefined), fc.constant(undefined), arbitrary)
const creative = fc.record({
  description: text,
  parent: fc.nat(),
  origin: sometimes(fc.nat()),
  blocker: sometimes(fc.nat()),
  progress: fc.constantFrom(0, 1, 1 / 3),
  note: sometimes(fc.constant(true)),
  tags: sometimes(fc.array(name, { maxLength: 2 })),
  priority: sometimes(fc.nat(4)),
  hold: sometimes(name),
  archived: sometimes(fc.boolean()),
})

/** A cycle or a note as a blocker is refused, and the tree just goes without. */
function unlessRefused(error) {
  if (error.code !== 'conflict' && error.code !== 'invalid') throw error
}

async function grow(w, plans) {
  const ids = []
  for (const { description, parent, origin, progress, note, tags, priority } of plans) {
    const parentId = [...ids, undefined][parent % (ids.length + 1)]
    if (origin !== undefined && ids.length > 0)
      await w.link(ids[origin % ids.length], parentId).catch(unlessRefused)
    ids.push(await w.add(description, parentId, { progress, note, tags, priority }))
  }
  for (const [at, { blocker, hold, archived }] of plans.entries()) {
    const blocked_by = blocker === undefined ? undefined : [ids[blocker % ids.length]]
    for (const change of [{ blocked_by }, { hold }, { archived }])
      await w.update(ids[at], change).catch(unlessRefused)
  }
}

/** The stored tree in the order of a document, with places in that order for ids. */
async function treeOf(w) {
  const { creatives, descriptions } = await dump(w.store)
  const under = (id) =>
    creatives
      .filter((row) => row.parent_id === id && !row.path.includes('inbox'))
      .sort((a, b) => a.position - b.position)
      .flatMap((row) => [row, ...under(row.id)])
  const rows = under(0)
  const placeOf = (id) => rows.findIndex((row) => row.id === id)
  return rows.map((row) => ({
    text: descriptions.find(({ id }) => id === row.id)?.text,
    ties: [row.parent_id, row.origin_id, ...JSON.parse(row.blocked_by)].map(placeOf),
    ...Object.fromEntries(KEPT.map((column) => [column, row[column]])),
  }))
}
const KEPT = 'note archived own_progress progress tags priority hold open_blockers state'.split(' ')

test('an export imports to the same tree', async () => {
  const plans = fc.array(creative, { minLength: 1, maxLength: 8 })
  const property = fc.asyncProperty(plans, fc.constantFrom(200, 40_000), async (all, max_chars) => {
    const [source, copy] = [await treeWorkspace(), await treeWorkspace()]
    await grow(source, all)
    await copy.importText(await exported(source, { max_chars }))
    expect(await treeOf(copy)).toEqual(await treeOf(source))
  })
  await fc.assert(property, { seed: 3, numRuns: times(80) })
})
