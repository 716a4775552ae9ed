import { expect, test } from 'vitest'
import { OF_PLACES, OF_VALUES, PLAIN } from './sync-edits.js'
import { forRandomPlans } from './sync-model.js'
import { itemsOf, linesOf, textOf } from './sync-text.js'

/** The lines that belong to none of these items. */
function linesOutside(text, isChanged, end) {
  const changed = itemsOf(text).filter(isChanged)
  return linesOf(text).filter((_, at) => !changed.some((item) => at >= item.at && at < item[end]))
}

test('a completion changes one character', () =>
  forRandomPlans(30, async (story) => {
    const clone = await story.clone()
    await clone.live(story.dice.below(3))

    for (let round = 0; round < 3; round++) {
      const before = clone.text
      const ticked = new Set()
      if (!(await clone.edit('tree', ['tick'], 1, ticked))) continue
      await clone.sync()

      const { at } = itemsOf(before).find(({ name }) => ticked.has(name))
      const lines = before.split('\n')
      const withSign = (sign) => lines.with(at, lines[at].replace('[ ]', sign)).join('\n')
      expect(clone.text).toBe(withSign(clone.text === withSign('[X]') ? '[X]' : '[x]'))
    }
  }))

test('a change of values leaves every byte outside the changed items', () =>
  forRandomPlans(30, async (story) => {
    const clone = await story.clone()
    await clone.live(story.dice.below(2))
    const before = clone.text
    const taken = new Set()
    await clone.edit('tree', OF_VALUES, 3, taken)
    await clone.sync()

    const outside = (text) => linesOutside(text, ({ name }) => taken.has(name), 'ownEnd')
    expect(outside(clone.text)).toEqual(outside(before))
    expect(clone.text, 'the line ends and the mark').toBe(textOf(linesOf(clone.text), before))
  }))

test('an item that is added or moved leaves every other line, and a moved one keeps its own', () =>
  forRandomPlans(30, async (story) => {
    const clone = await story.clone()
    const before = clone.text
    await clone.edit('tree', OF_PLACES, 1)
    const edited = await clone.facts()
    await clone.sync()

    const old = itemsOf(before)
    const oldParent = (name) => old.find((one) => one.name === name)?.parent
    const isNew = ({ name }) => !old.some((one) => one.name === name)
    const hasMoved = ({ name }) =>
      edited.some((one) => one.name === name && one.parent !== oldParent(name))

    // Which of two items that changed places has moved is not known, so their order is left out.
    const kept = (lines) => lines.filter((line) => line !== '').sort()
    const outside = (text) => kept(linesOutside(text, (one) => isNew(one) || hasMoved(one), 'end'))
    const words = (text) =>
      kept(linesOutside(text, isNew, 'end').map((line) => line.replace(/^\s*([-*+]|\d+\.)? */, '')))
    // A group that is left with no task in it becomes one, and gets a box.
    const withoutBoxes = (lines) => kept(lines.map((line) => line.replace(/^(#+) \[.\]/, '$1')))

    expect(withoutBoxes(outside(clone.text))).toEqual(outside(before))
    expect(withoutBoxes(words(clone.text))).toEqual(words(before))
    expect(clone.text, 'the line ends and the mark').toBe(textOf(linesOf(clone.text), before))
  }))

test('a file that alone was edited is not written', () =>
  forRandomPlans(30, async (story) => {
    const clone = await story.clone()
    await clone.edit('file', [...PLAIN, 'delete'], 4, new Set())

    expect((await clone.sync()).markdown).toBeUndefined()
  }))
