import { expect, test } from 'vitest'
import { dump } from '../support/workspace.js'
import { OF_VALUES } from './sync-edits.js'
import { forRandomPlans } from './sync-model.js'
import { factsOfText } from './sync-text.js'

const WRITES = ['reserveIds', 'insert', 'insertLater', 'update', 'delete']

/** Runs `act` while the store fails its Nth write or commit. Says whether it got that far. */
async function failingAt(store, nth, act) {
  const write = store.write.bind(store)
  let steps = 0
  const step = () => {
    if (++steps === nth) throw new Error('The disk is full')
  }
  const failing = (tx) =>
    new Proxy(tx, {
      get: (target, method) =>
        typeof target[method] === 'function'
          ? async (...args) => {
              if (WRITES.includes(method)) step()
              return target[method](...args)
            }
          : target[method],
    })

  store.write = (body, options) =>
    write(async (tx) => {
      const result = await body(failing(tx))
      step()
      return result
    }, options)
  const failure = await act().then(
    () => undefined,
    (error) => error,
  )
  delete store.write

  if (steps < nth && failure) throw failure
  expect(Boolean(failure), `a failure of step ${nth} is reported`).toBe(steps >= nth)
  return steps >= nth
}

async function expectBothSides(clone, edits, file) {
  const { conflicts, held } = await clone.syncAndConfirm()

  expect([...conflicts, ...held]).toEqual([])
  await clone.expectMerged(edits, file)
  await clone.expectAgreement()
}

test('a sync whose answer is lost, once or more, loses neither side', () =>
  forRandomPlans(30, async (story) => {
    const clone = await story.clone()
    await clone.live(story.dice.below(2))
    const edits = await clone.editApart()

    const { markdown } = await clone.ask()
    if (story.dice.chance(0.5)) expect((await clone.ask()).markdown).toBe(markdown)
    await expectBothSides(clone, edits, factsOfText(clone.text))
  }))

test('a sync that fails at any write changes nothing, and the next one does it all', () =>
  forRandomPlans(10, async (story) => {
    const clone = await story.clone()
    const edits = await clone.editApart()
    const file = factsOfText(clone.text)
    const rows = await dump(clone.store)

    for (let nth = 1; await failingAt(clone.store, nth, () => clone.sync()); nth++)
      expect(await dump(clone.store), `after a failure of step ${nth}`).toEqual(rows)
    await expectBothSides(clone, edits, file)
  }))

test('a file that is edited between the call and the save loses neither side', () =>
  forRandomPlans(30, async (story) => {
    const clone = await story.clone()
    const edits = await clone.editApart()

    await clone.ask()
    await clone.edit('file', [...OF_VALUES, 'add'], 2, edits.taken)
    await expectBothSides(clone, edits, factsOfText(clone.text))
  }))

test('a text that is saved and then edited, with no sync to confirm it, loses neither side', () =>
  forRandomPlans(30, async (story) => {
    const clone = await story.clone()
    await clone.editApart()
    await clone.sync()

    await expectBothSides(clone, await clone.editApart(), factsOfText(clone.text))
  }))
