import fc from 'fast-check'
import { expect, test } from 'vitest'
import { times } from '../support/fuzz-dice.js'
import { dump, refusalOf, testWorkspace } from '../support/workspace.js'
import * as model from './tree-model.js'

/** Runs an intent on both sides, and returns the model's new tree. */
async function play(workspace, tree, intent, label) {
  for (const operation of model.operationsOf(tree, intent, label)) {
    const call = () => workspace.call('creative_batch_service', { operations: [operation] })
    const { refusal } = model.outcomeOf(tree, operation)
    if (refusal) {
      const before = await dump(workspace.store)
      expect((await refusalOf(call())).code).toBe(refusal)
      expect(await dump(workspace.store)).toEqual(before)
    } else {
      tree = model.outcomeOf(tree, operation, (await call()).results[0].id).tree
    }
  }
  return tree
}

async function expectSameTree(workspace, tree, include_archived) {
  const read = async (args) => {
    const options = { format: 'json', max_chars: 200_000, include_archived, ...args }
    return (await workspace.call('creative_retrieval_service', options)).creatives
  }
  const isShown = (node) => include_archived || !model.isArchived(tree, node)
  const shownUnder = (id) => model.childrenOf(tree, id).filter(isShown).map(idOf)

  const roots = await read({ level: 1 })
  const parents = await read({ query: 'item', level: 2 })
  expect(roots.map(idOf)).toEqual(shownUnder(0))
  expect(parents.map((parent) => [parent.id, parent.children.map(idOf)])).toEqual(
    tree
      .filter((node) => !node.origin && isShown(node))
      .toSorted((a, b) => a.id - b.id)
      .map(({ id }) => [id, shownUnder(id)]),
  )

  const entries = [...roots, ...parents.flatMap((parent) => [parent, ...parent.children])]
  const nodes = entries.map(({ id }) => model.nodeOf(tree, id))
  expect(
    entries.map((one) => [
      one.id,
      one.parent_id,
      one.children_count,
      one.progress === 1,
      one.progress,
    ]),
  ).toEqual(
    nodes.map((node) => [
      node.id,
      node.parent || null,
      shownUnder(node.origin || node.id).length,
      model.isDone(tree, node),
      expect.closeTo(model.progressOf(tree, node), 12),
    ]),
  )
}

const idOf = ({ id }) => id

function expectModelHolds(weights, { numRuns, maxLength }) {
  const scripts = fc.array(model.weighted(model.intents, weights), { maxLength, size: 'max' })
  const property = fc.asyncProperty(scripts, async (script) => {
    const workspace = await testWorkspace()
    let tree = []
    for (const [step, intent] of script.entries()) {
      tree = await play(workspace, tree, intent, step)
      await expectSameTree(workspace, tree, step % 2 === 0)
    }
  })
  return fc.assert(property, { seed: 1, numRuns: times(numRuns) })
}

test('progress, parents, order and counts follow the model through any edits', () =>
  expectModelHolds(
    { create: 8, link: 3, complete: 4, move: 4, archive: 2, note: 2, allAtOnce: 1, delete: 2 },
    { numRuns: 70, maxLength: 45 },
  ))

test('a link or a move is refused, and changes nothing, just when it would make a cycle', () =>
  expectModelHolds({ create: 3, link: 4, move: 5, complete: 1 }, { numRuns: 40, maxLength: 30 }))

test('siblings keep their order when many are put at one spot', () =>
  expectModelHolds({ create: 3, crowd: 3, move: 2, delete: 2 }, { numRuns: 15, maxLength: 12 }))
