import { expect, it } from 'vitest'
import { lines, treeWorkspace } from '../support/creative-calls.js'
import { meter } from '../support/meter.js'
import { fakeClock } from '../support/workspace.js'

const similar = (text: string) => (w) => w.call('creative_similar', { text })
const list = (args) => (w) => w.call('creative_list', args)
const LATER = '2026-01-01T00:01:00Z'

const ACTIONS = {
  'a rewording': similar('Safari: login page crashes'),
  'common words': similar('Handle the case in the importer'),
  'words that say nothing': similar('Fix the bug for this issue'),
  'a text in Chinese': similar('修复登录页面崩溃'),
  'the open tasks': list({}),
  'the open tasks by priority': list({ order: 'priority' }),
  'the done tasks': list({ state: 'done' }),
  'the active tasks': list({ state: 'active' }),
  'an assignee': list({ assignee: 'guest' }),
  'a priority': list({ priority: 0 }),
  'a tag': list({ tags: 'ui' }),
  'a time of change': list({ state: 'all', updated_since: LATER }),
  'a subtree': (w, under) => w.call('creative_list', { under }),
  'changes anywhere': (w) => w.json({ updated_since: LATER, anywhere: true }),
  'a search for a tag': (w) => w.call('search', { query: 'tag:ui' }),
  'a create': (w, parent) => w.add('Handle the case in the importer', parent),
}

/** What each action costs an agent and a guest, beside `size` tasks that are all alike. */
async function costsAt(size: number) {
  const clock = fakeClock()
  const w = await treeWorkspace({ clock })
  const callers = {
    member: await w.agent('member'),
    guest: await w.agent('guest', { access: 'no_access' }),
  }
  const shared = await w.add('Shared')
  await w.share(shared, 'guest', 'write')
  const old = await w.add('Fix login crash on Safari', shared, { tags: 'ui', priority: 0 })
  await w.update(old, { assignee: 'guest' })
  const task = (at) =>
    `- [${at % 2 ? 'x' : ' '}] Handle the case ${at} in the importer: fix the bug`
  await w.importText(`# Plan\n${lines(size, task)}`)
  clock.advance(60_000)
  await w.add('New', shared)

  const used = meter(w.store)
  const costs = {}
  for (const [name, action] of Object.entries(ACTIONS)) {
    for (const [who, caller] of Object.entries(callers)) {
      Object.assign(used, { calls: 0, rows: 0 })
      await action(caller, shared)
      costs[`${name}, as a ${who}`] = { ...used }
    }
  }
  return costs
}

it('finding similar tasks and listing read no more in a larger tree', async () => {
  const [small, large] = [await costsAt(300), await costsAt(3000)]
  expect(large).toEqual(small)
  for (const { rows } of Object.values(large)) expect(rows).toBeLessThan(800)
})
