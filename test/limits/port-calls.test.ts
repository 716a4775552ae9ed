import { describe, expect, it } from 'vitest'
import { lines, treeWorkspace } from '../support/creative-calls.js'
import { meter } from '../support/meter.js'

const plan = (width) =>
  `# Plan\n${lines(width, (at) => `- group ${at}\n${lines(width, () => '  - [ ] task')}`)}`

/** What an action costs someone who is not the owner, on a plan of `width` groups of `width` tasks. */
async function costOf(width, action) {
  const w = await treeWorkspace()
  const member = await w.person('member')
  const elsewhere = await w.add('Elsewhere')
  const [top] = (await w.importText(plan(width))).tree
  const leaf = top.children[0].children[0].id
  const leaves = top.children[0].children.map(({ id }) => id)
  const used = meter(w.store)
  await action(member, { top: top.id, leaf, leaves, elsewhere, width })
  return used
}

const complete = (w, { leaf }) => w.update(leaf, { progress: 1 })

describe('calls on the store', () => {
  it.each([
    ['an import', (w, { top, width }) => w.importText(plan(width), { parent_id: top })],
    ['a move', (w, { top, elsewhere }) => w.update(top, { parent_id: elsewhere })],
    ['a delete', (w, { top }) => w.batch({ action: 'delete', id: top })],
    ['an outline', (w) => w.outline({ max_chars: 200_000, include_comments: true })],
    ['JSON', (w) => w.json({ max_chars: 200_000, include_comments: true })],
    ['a query', (w) => w.json({ query: 'group', max_chars: 200_000 })],
    ['completing a leaf', complete],
    ['completing many', (w, { leaves }) => w.call('creative_complete', { ids: leaves })],
  ])('do not grow with the rows in %s', async (_, action) => {
    const [small, large] = [await costOf(3, action), await costOf(24, action)]
    expect(small.calls).toBeGreaterThan(0)
    expect(large.calls).toBeLessThanOrEqual(small.calls)
  })

  it.each([
    ['completing a leaf', complete],
    ['adding a child', (w, { top }) => w.add('New', top)],
    ['listing ready tasks', (w) => w.call('creative_ready')],
    ['listing ready tasks in a plan', (w, { top }) => w.call('creative_ready', { under: top })],
    ['a claim', (w) => w.call('creative_ready', { claim: true })],
    ['one page of the tree', (w) => w.json({ max_chars: 1000 })],
  ])('bring no more rows from a larger tree for %s', async (_, action) => {
    const [small, large] = [await costOf(25, action), await costOf(50, action)]
    expect(small.rows).toBeGreaterThan(0)
    expect(large.rows).toBeLessThanOrEqual(small.rows)
  })
})
