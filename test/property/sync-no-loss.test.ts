import { expect, test } from 'vitest'
import { ANY } from './sync-edits.js'
import { forRandomPlans, shapeOf } from './sync-model.js'
import { factsOfText, itemsOf, TWIN } from './sync-text.js'

const namesOf = (items) => items.filter(({ title }) => title !== TWIN).map(({ name }) => name)

test('nothing is deleted, reopened or set back to an earlier text unless asked', () =>
  forRandomPlans(40, async (story) => {
    const { dice } = story
    const clone = await story.clone()
    const texts = new Set()
    const textOf = ({ id, description }) => `${id} ${description}`

    for (let round = 0; round < 5; round++) {
      if (dice.chance(0.3)) clone.text = dice.pick(clone.versions)
      await clone.edit('tree', ANY, dice.below(4))
      await clone.edit('file', [...ANY, 'untick', 'delete'], dice.below(4))
      const [before, file] = [await clone.nodes(), factsOfText(clone.text)]
      await clone.syncAndConfirm()
      const after = await clone.nodes()

      for (const old of before) {
        const now = after.find(({ id }) => id === old.id)
        expect(now, `${old.title} is kept`).toBeDefined()

        const isAsked = old.archived || file.some((one) => one.title === now.title && one.archived)
        if (!isAsked) expect(now.archived, `${old.title} is archived`).toBe(false)
        if (old.done && !old.has_children && !now.has_children)
          expect(now.done, `${old.title} is done`).toBe(true)
        if (now.description !== old.description)
          expect(texts.has(textOf(now)), `${old.title} is set back`).toBe(false)
      }
      expect(namesOf(itemsOf(clone.text))).toEqual(expect.arrayContaining(namesOf(file)))
      for (const node of after) texts.add(textOf(node))
    }
  }))

test('a sync on an old branch harms nothing, nor does the way back', () =>
  forRandomPlans(30, async (story) => {
    const clone = await story.clone()
    await clone.live(3)
    await clone.sync()
    const [newest, shape] = [clone.text, shapeOf(await clone.nodes())]

    for (const text of [story.dice.pick(clone.versions), story.plan, newest]) {
      clone.text = text
      await clone.sync()
      await clone.sync()
      expect(shapeOf(await clone.nodes())).toEqual(shape)
    }
    expect(clone.text).toBe(newest)
    expect(await clone.sync()).toMatchObject({ in_step: true })
  }))

test('a new clone that syncs a branch older than all it has seen takes only what was edited there', () =>
  forRandomPlans(20, async (story) => {
    const main = await story.clone()
    await main.live(2)
    const clone = await story.clone(main.text)
    const before = await clone.facts()

    clone.text = story.plan
    const ticked = new Set()
    await clone.edit('file', ['tick'], 1, ticked)
    const { conflicts } = await clone.syncAndConfirm({ since: story.plan })

    const isDoubted = conflicts.some(({ kind }) => kind === 'doubtful')
    const blur = (item) => (isDoubted && ticked.has(item.name) ? { ...item, done: 'either' } : item)
    const tick = (item) =>
      ticked.has(item.name) && item.done === false ? { ...item, done: true } : item
    expect((await clone.facts()).map(blur)).toEqual(before.map(tick).map(blur))
  }))

test('prune archives the tasks whose lines are gone, and take: file reopens the unticked', () =>
  forRandomPlans(20, async (story) => {
    const clone = await story.clone()
    const before = await clone.nodes()
    const [gone, unticked] = [new Set(), new Set()]
    await clone.edit('file', ['untick'], 1, unticked)
    await clone.sync()
    await clone.sync({ take: 'file' })
    for (const name of unticked) expect(await clone.node(name)).toMatchObject({ done: false })

    await clone.edit('file', ['delete'], 1, gone)
    await clone.sync()
    await clone.sync({ prune: true })

    const after = await clone.nodes()
    const isHidden = (node) =>
      Boolean(node) && (node.archived || isHidden(after.find(({ id }) => id === node.parent_id)))
    const hidden = after.filter((node) => node.name && isHidden(node))
    expect(new Set(after.map(({ id }) => id))).toEqual(new Set(before.map(({ id }) => id)))
    expect(new Set(hidden.map(({ name }) => name))).toEqual(gone)
  }))
