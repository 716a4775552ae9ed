import { expect, test } from 'vitest'
import { meter } from '../support/meter.js'
import { refusalOf, testWorkspace } from '../support/workspace.js'

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at))
const link = ([id, blocker]) => ({ id, add_blockers: [blocker] })

async function oneByOne(workspace, pairs) {
  for (const pair of pairs) await workspace.call('creative_update_service', link(pair))
}

function inBatch(workspace, pairs) {
  const operations = pairs.map((pair) => ({ action: 'update', ...link(pair) }))
  return workspace.call('creative_batch_service', { operations })
}

/** A parent that waits for one task and blocks another. */
async function phase() {
  const workspace = await testWorkspace()
  const add = async (args) =>
    (await workspace.call('creative_create_service', { description: 'Task', ...args })).id
  const parent_id = await add({ blocked_by: [await add({})] })
  await add({ blocked_by: [parent_id] })

  const addPlan = (count, more = {}) => {
    const markdown = times(count, (at) => `- [ ] Step ${at}`).join('\n')
    return workspace.call('creative_import_service', { markdown, parent_id, ...more })
  }
  return { workspace, add, addPlan, parent_id }
}

/** Each task with the one before it. */
async function pairsOf(addPlan, count) {
  const { tree } = await addPlan(count + 1)
  return times(count, (at) => [tree[0].id + at + 1, tree[0].id + at])
}

async function expectLinear(usedBy) {
  const [few, many] = [await usedBy(25), await usedBy(100)]
  expect(many.calls / few.calls).toBeLessThan(4.5)
  expect(many.rows / few.rows).toBeLessThan(4.5)
}

test.each([
  ['one by one, from the first', oneByOne, false],
  ['one by one, from the last', oneByOne, true],
  ['in a batch, from the first', inBatch, false],
  ['in a batch, from the last', inBatch, true],
])('linking a chain %s costs the same for each link', (_, linkAll, isReversed) =>
  expectLinear(async (count) => {
    const { workspace, addPlan } = await phase()
    const pairs = await pairsOf(addPlan, count)
    const used = meter(workspace.store)
    await linkAll(workspace, isReversed ? pairs.toReversed() : pairs)
    return used
  }),
)

test('adding tasks to the end of a chain costs the same for each', () =>
  expectLinear(async (count) => {
    const { workspace, add, parent_id } = await phase()
    let last = await add({ parent_id })
    const used = meter(workspace.store)
    for (let at = 0; at < count; at++) last = await add({ parent_id, blocked_by: [last] })
    return used
  }))

test('importing a chain costs the same for each link', () =>
  expectLinear(async (count) => {
    const { workspace, addPlan } = await phase()
    const used = meter(workspace.store)
    await addPlan(count, { in_order: true })
    return used
  }))

test('the link that would close a long chain is refused with the whole circle', async () => {
  const { workspace, addPlan } = await phase()
  const pairs = await pairsOf(addPlan, 50)
  await inBatch(workspace, pairs)

  const [first, last] = [pairs[0][1], pairs.at(-1)[0]]
  const { details } = await refusalOf(oneByOne(workspace, [[first, last]]))
  expect(details.path).toEqual([first, ...times(51, (at) => last - at)])
})
