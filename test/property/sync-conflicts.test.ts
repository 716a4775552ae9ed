import { expect, test } from 'vitest'
import { reworded } from './sync-edits.js'
import { forRandomPlans } from './sync-model.js'
import { factsOfText, itemsOf, lineOf, linesOf, textOf, TWIN } from './sync-text.js'

/** Each gives one item two different values. `fact` is the model's name for the field. */
const CLASHES = {
  text({ words }, item, node) {
    const title = reworded(item.title, words.word())
    const description = reworded(node.description, words.word())
    return { fact: 'title', line: { title }, update: { description } }
  },
  priority(_, { annotation }, node) {
    const [inFile, priority] = [0, 1, 3].filter((one) => one !== node.priority)
    const line = { annotation: { ...annotation, priority: inFile } }
    return { fact: 'priority', line, update: { priority } }
  },
  hold({ words }, { annotation }) {
    const line = { annotation: { ...annotation, hold: words.word() } }
    return { fact: 'hold', line, update: { hold: words.word() } }
  },
}

/** The conflict is named on every sync, and each side keeps its value until one is taken. */
async function expectConflict(clone, { name, field, fact }, afterFirst?) {
  const { id } = await clone.node(name)
  const valueIn = (facts) => facts.find((one) => one.name === name)[fact]
  const values = async () => ({
    file: valueIn(factsOfText(clone.text)),
    tree: valueIn(await clone.facts()),
  })
  const both = await values()

  for (let round = 0; round < 2; round++) {
    const { conflicts, in_step } = await clone.sync()
    const line = itemsOf(clone.text).find((one) => one.name === name).at + 1
    expect(conflicts).toMatchObject([{ id, line, field, kind: 'both_changed' }])
    expect(in_step).toBe(false)
    expect(await values()).toEqual(both)
    if (round === 0) await afterFirst?.()
  }

  const take = clone.story.dice.pick(['file', 'tree'])
  expect((await clone.sync({ take })).conflicts).toEqual([])
  expect(await values()).toEqual({ file: both[take], tree: both[take] })
  await clone.expectAgreement()
}

test('where both sides changed one value, each keeps its own and the rest is synced', () =>
  forRandomPlans(40, async (story) => {
    const { dice } = story
    const clone = await story.clone()
    const items = itemsOf(clone.text)
    const isOpenLeaf = ({ name, box, title }) =>
      box === ' ' && title !== TWIN && !items.some(({ parent }) => parent === name)
    const name = dice.pick(items.filter(isOpenLeaf))?.name
    if (!name) return

    const edits = await clone.editApart(new Set([name]))
    const [item, node] = [
      itemsOf(clone.text).find((one) => one.name === name),
      await clone.node(name),
    ]
    // Another item may name it by its title, which is about to change.
    const isNamed = clone.text.includes(JSON.stringify(item.title))
    const field = dice.pick(isNamed ? ['priority', 'hold'] : ['text', 'text', 'priority', 'hold'])
    const { fact, line, update } = CLASHES[field](story, item, node)
    const lines = linesOf(clone.text).with(item.at, lineOf({ ...item, ...line }))
    clone.text = textOf(lines, clone.text)
    await clone.call('creative_update_service', { id: node.id, ...update })

    const file = factsOfText(clone.text)
    await expectConflict(clone, { name, field, fact }, () =>
      clone.expectMerged(edits, file, [name]),
    )
  }))

test('an item that each side moved to another parent stays where each put it', () =>
  forRandomPlans(30, async (story) => {
    const clone = await story.clone()
    const before = factsOfText(clone.text)
    await clone.edit('file', ['move'], 1)

    const parentIn = (facts, name) => facts.find((one) => one.name === name)?.parent
    const file = factsOfText(clone.text)
    const moved = file.find(({ name, parent }) => parent !== parentIn(before, name))
    if (moved?.done === undefined || !moved.parent) return

    const taken = [moved.name, moved.parent, parentIn(before, moved.name)]
    const isThird = ({ name, done }) =>
      done === undefined &&
      !taken.includes(name) &&
      parentIn(before, name) === parentIn(before, moved.parent)
    const third = story.dice.pick(before.filter(isThird))
    if (!third || story.inOrder) return

    const [{ id }, { id: parent_id }] = [await clone.node(moved.name), await clone.node(third.name)]
    await clone.call('creative_update_service', { id, parent_id })
    await expectConflict(clone, { name: moved.name, field: 'parent', fact: 'parent' })
  }))
