import fc from 'fast-check'
import { expect, test } from 'vitest'
import { PleachError } from '../../src/composition/index.js'
import { treeWorkspace } from '../support/creative-calls.js'
import { dump, fakeClock } from '../support/workspace.js'

const ACCESS = { owner: 'admin', reader: 'read', guest: 'no_access', bot: 'no_access' }
const LEVELS = ['no_access', 'read', 'feedback', 'write', 'admin']
const LIMIT = 2

const pick = fc.nat(1000)
const steps = fc.array(fc.tuple(pick, pick, pick, pick), { minLength: 90, maxLength: 90 })
const of = (list, n) => list[n % list.length]

/** A tree with old work moved under new, shares that give and take, and talk all over it. */
async function build(script) {
  const clock = fakeClock()
  const w = await treeWorkspace({ clock })
  const callers = {
    owner: w,
    reader: await w.person('reader', { access: 'read' }),
    guest: await w.person('guest', { access: 'no_access' }),
    bot: await w.agent('bot', { access: 'no_access' }),
  }
  await w.agent('helper')
  const { topic_id: session } = await callers.bot.call('session_mark')
  await w.call('message_post', { topic_id: session, content: '@bot Hello' })

  const ids = [await w.add('First')]
  const trashed = []
  const create = async (id, _, n) => {
    const more = { priority: n % 3, ...(n % 4 === 0 && { tags: 'ui' }) }
    ids.push(await w.add('Task', n % 5 === 0 ? undefined : id, more))
  }
  const actions = [
    ...Array.from({ length: 7 }, () => create),
    (id, other) => w.update(id, { parent_id: other }),
    (id) => w.update(id, { parent_id: ids.at(-1) }),
    (id) => w.update(id, { progress: 1 }),
    (id, other) => w.update(id, { blocked_by: [other] }),
    (id) => w.update(id, { assignee: 'helper' }),
    (id, _, n) => w.share(id, of(['guest', 'bot', 'reader', 'everyone'], n), of(LEVELS, n)),
    (id, _, n) => w.share(id, of(['guest', 'bot'], n), 'write'),
    (id) => w.call('message_post', { topic_id: id, content: '@helper Look' }),
    (id) => w.call('message_post', { topic_id: id, content: 'Noted' }),
    async (id, _, n) => {
      if (n % 2 === 0) return w.call('creative_undelete', { id: trashed.pop() })
      await w.batch({ action: 'delete', id, subtree: n % 3 === 0 })
      return trashed.push(id)
    },
  ]
  for (const [action, first, second, n] of script) {
    clock.advance((n % 2) * 1000)
    await of(actions, action)(of(ids, first), of(ids, second), n).catch((error) => {
      if (!(error instanceof PleachError) || error.code === 'internal') throw error
    })
  }
  return { w, callers, session }
}

/** Looks at every row, and sorts. */
function modelOf(tables, name, session) {
  const all = tables.creatives.filter(({ path }) => !path.startsWith('trash'))
  const { id: me } = tables.actors.find((actor) => actor.name === name)
  const line = (row) => (row ? [row, ...line(all.find(({ id }) => id === row.parent_id))] : [])
  const shared = (row, actor) =>
    line(row)
      .flatMap(({ id }) =>
        tables.shares.filter((s) => s.creative_id === id && s.actor_id === actor),
      )
      .at(0)?.level
  const usual = (row) => (row.path.includes('inbox') ? 'no_access' : ACCESS[name])
  const level = (row) =>
    LEVELS.indexOf(
      row.owner_id === me ? 'admin' : (shared(row, me) ?? shared(row, 0) ?? usual(row)),
    )

  const seen = all.filter((row) => level(row) >= 1)
  return {
    seen,
    within: (top) => seen.filter((row) => !top || line(row).some(({ id }) => id === top)),
    mayWrite: (row) => level(row) >= 3,
    readsTopic: (id) =>
      (name === 'bot' && id === session) ||
      seen.some((row) => row.id === tables.topics.find((topic) => topic.id === id).creative_id),
  }
}

async function paged(call) {
  const ids = []
  for (let page = await call(); ; page = await call(page.next_cursor)) {
    ids.push(...page.creatives.map(({ id }) => id))
    if (!page.next_cursor) return ids
  }
}

const idsOf = (rows) => rows.map(({ id }) => id)
const byQueue = (a, b) => a.priority - b.priority || a.id - b.id
const byChange = (a, b) => b.updated_at - a.updated_at || b.id - a.id
const isFree = (row) => row.state === 'workable' && row.assignee_id === 0
const hasTag = (row) => row.tags.includes('ui')

async function checkUnder(caller, model, tables, under) {
  const rows = model.within(under)
  const pages = (name, args) =>
    paged((cursor) => caller.call(name, { under, limit: LIMIT, cursor, ...args }))
  const retrieved = (args) =>
    paged((cursor) => caller.json({ id: under, level: 1, cursor, ...args }))

  const free = rows.filter(isFree).sort(byQueue)
  expect(await pages('creative_ready', {})).toEqual(idsOf(free))
  expect(await pages('creative_ready', { tags: 'ui' })).toEqual(idsOf(free.filter(hasTag)))

  const leaves = rows.filter((row) => row.counted_children === 0 && !row.note).sort(byChange)
  const lanes = { active: 'workable', blocked: 'waiting', done: 'closed' }
  for (const [state, stored] of Object.entries(lanes)) {
    const inLane = leaves.filter((row) => row.state === stored && !isFree(row))
    expect(await pages('creative_lane', { state })).toEqual(idsOf(inLane))
  }

  const open = rows.filter((row) => row.state !== 'closed' && row.id !== under).sort(byChange)
  expect(await pages('creative_list', { tags: 'ui' })).toEqual(idsOf(open.filter(hasTag)))
  expect(await pages('creative_list', { order: 'priority' })).toEqual(
    idsOf(open.sort((a, b) => a.priority - b.priority)),
  )

  expect(await retrieved({ tags: 'ui' })).toEqual(idsOf(rows.filter(hasTag)))
  expect(await retrieved({ anywhere: true, progress_min: 1 })).toEqual(
    idsOf(rows.filter((row) => row.progress === 1 && !row.note)),
  )

  const turns = tables.tasks.filter(({ topic_id }) =>
    under ? idsOf(rows).includes(topic_id) : model.readsTopic(topic_id),
  )
  const { tasks } = await caller.call('task_list', { under, status: 'all', limit: LIMIT })
  expect(idsOf(tasks)).toEqual(idsOf(turns).slice(0, LIMIT))
}

async function checkTopLevel(caller, model, tables) {
  const roots = model.seen.filter(({ path }) => path === '/')
  const branches = model.seen.filter(
    (row) => row.parent_id !== 0 && !idsOf(model.seen).includes(row.parent_id),
  )
  expect(
    await paged((cursor) => caller.call('creative_children', { limit: LIMIT, cursor })),
  ).toEqual(idsOf([...roots.sort((a, b) => a.position - b.position), ...branches]))

  const talked = tables.topic_totals.filter((one) => one.audience === 0)
  const { topics } = await caller.call('topic_recent', { limit: 200 })
  expect(new Set(idsOf(topics.filter(({ name }) => name !== 'System')))).toEqual(
    new Set(talked.map(({ topic_id }) => topic_id).filter(model.readsTopic)),
  )
}

test('every list is what a look at every row gives, for each caller and in each subtree', async () => {
  await fc.assert(
    fc.asyncProperty(steps, async (script) => {
      const { w, callers, session } = await build(script)
      const tables = await dump(w.store)
      expect((await w.call('doctor')).problems).toEqual([])

      for (const [name, caller] of Object.entries(callers)) {
        const model = modelOf(tables, name, session)
        const parents = model.seen.filter((row) => row.children > 0)
        for (const under of [undefined, ...idsOf(parents).slice(-3)])
          await checkUnder(caller, model, tables, under)
        await checkTopLevel(caller, model, tables)
      }

      for (const name of ['reader', 'bot']) {
        const { seen, mayWrite } = modelOf(await dump(w.store), name, session)
        const [first] = seen.filter((row) => isFree(row) && mayWrite(row)).sort(byQueue)
        const { claimed } = await callers[name].call('creative_ready', { claim: true })
        expect(claimed?.id).toBe(first?.id)
      }
    }),
    { seed: 1, numRuns: 8, endOnFailure: true },
  )
})
