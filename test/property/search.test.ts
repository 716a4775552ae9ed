import { expect, test } from 'vitest'
import { NOTICE, PUBLIC } from '../../src/domain/topics/messages.js'
import { lines, treeWorkspace } from '../support/creative-calls.js'
import { seededDice, times } from '../support/fuzz-dice.js'
import { talk } from '../support/talk.js'
import { backstage } from '../support/topic-team.js'
import { EVERY_STORE } from '../support/transactions.js'
import { dump, fakeClock } from '../support/workspace.js'
import { searchModel } from './search-model.js'

/** How often each word is in a task, and in a message. */
const WORDS = {
  The: [0.9, 0.9],
  thanks: [0, 0.6],
  fence: [0.3, 0.02],
  日本語: [0.1, 0.3],
  qz: [0.02, 0.05],
  'c++': [0.005, 0.005],
}
const ASKED = ['the', 'the', 'THANKS', 'thanks', 'ence', '日本', '語', 'qz', 'z', '++', 'zebra']
const LATER = '2026-01-01T00:01:00Z'

/** Large enough that listing a subtree or a share fails at first, and that the index has many pages. */
async function seededWorld(store, dice) {
  const clock = fakeClock()
  const w = await treeWorkspace({ store, clock, commands: [talk, ...backstage] })
  const textOf = (side) =>
    ['It', ...Object.keys(WORDS).filter((word) => dice.chance(WORDS[word][side]))].join(' ')
  const task = (at) => `${at % 12 ? '  ' : ''}- [${dice.pick('x   ')}] ${textOf(0)}`

  const roots = []
  for (const size of [30, 560, 30, 720, 12]) {
    const { tree } = await w.importText(`# Project\n${lines(size, task)}`)
    roots.push({ id: tree[0].id, size })
  }
  const anyTask = ({ id, size } = dice.pick(roots)) => id + 1 + dice.below(size)
  const groupIn = (root) => root.id + 1 + 12 * dice.below(Math.floor(root.size / 12))

  const callers = { owner: w, member: await w.person('member') }
  for (const name of ['small', 'large'])
    callers[name] = await w.agent(name, { access: 'no_access' })
  await w.share(roots[0].id, 'small', 'read')
  await w.share(groupIn(roots[3]), 'small', 'write')
  await w.share(roots[1].id, 'large', 'read')
  await w.share(groupIn(roots[1]), 'large', 'no_access')
  await w.share(groupIn(roots[3]), 'member', 'no_access')
  await w.share(groupIn(roots[2]), 'everyone', 'read')

  const side = async (root) =>
    (await w.call('topic_create', { creative_id: anyTask(root), name: `Side ${root.id}` })).id
  const busy = [(await callers.small.call('session_mark')).topic_id, roots[0].id]
  for (const root of roots) busy.push(await side(root))

  const people = (await dump(store)).actors.map(({ id }) => id)
  const audiences = () => {
    if (dice.chance(0.85)) return [PUBLIC]
    return dice.chance(0.3) ? [NOTICE] : [...new Set([dice.pick(people), dice.pick(people)])]
  }
  const draft = (topic_id) => ({
    topic_id,
    content: `${dice.chance(0.01) ? `${textOf(1)} ${'. '.repeat(2100)}` : ''}${textOf(1)}`,
    audiences: audiences(),
  })
  const spread = dice.pick([
    [roots[0], roots[4]],
    [roots[1], roots[3], roots[3]],
  ])
  const drafts = [
    ...Array.from({ length: 300 }, () => draft(busy[1])),
    ...Array.from({ length: 1500 }, () =>
      draft(dice.chance(0.4) ? dice.pick(busy) : anyTask(dice.pick(spread))),
    ),
  ]
  const { ids } = await w.call('talk', { drafts })

  clock.advance(60_000)
  const tagged = new Set(Array.from({ length: 40 }, () => anyTask()))
  await w.batch(...[...tagged].map((id) => ({ action: 'update', id, tags: 'ui' })))
  for (let count = 0; count < 5; count++)
    await w.call('move_message', { id: dice.pick(ids), topic_id: dice.pick(busy) })
  await w.call('topic_move', { topic_id: busy[2], creative_id: roots[4].id })
  await w.link(anyTask(roots[3]), roots[0].id)
  await w.add(`A note: ${textOf(0)}`, roots[0].id, { note: true })
  await w.update(roots[2].id + 1, { parent_id: roots[4].id })
  await w.update(groupIn(roots[3]), { archived: true })
  await w.batch({ action: 'delete', id: groupIn(roots[1]), subtree: true })

  const places = [...roots.map(({ id }) => id), ...roots.map(groupIn)]
  return { callers, places, topicIds: [...busy, ...spread.map(anyTask)] }
}

/** The first pages, and whether they are all. */
async function pagesOf(read, most) {
  const items = []
  let cursor
  for (let count = 0; count < most && (count === 0 || cursor); count++) {
    const page = await read(cursor)
    items.push(...page.items)
    cursor = page.next_cursor ?? undefined
  }
  return { items, areAll: !cursor }
}

const PAGE = {
  search: (caller, args) => async (cursor) => {
    const { results, next_cursor } = await caller.call('search', { ...args, cursor })
    return { items: results.map(({ type, id }) => `${type} ${id}`), next_cursor }
  },
  retrieve: (caller, args) => async (cursor) => {
    const { creatives, next_cursor } = await caller.json({ ...args, level: 1, cursor })
    return { items: creatives.map(({ id }) => id), next_cursor }
  },
}

test.each(EVERY_STORE.map((one, at) => [...one, at]))(
  'on %s, search and retrieval find what reading every row finds, in order',
  async (name, newStore, at) => {
    const dice = seededDice(Number(process.env.PLEACH_FUZZ_SEED ?? 1) * 10 + at)
    const store = newStore()
    const { callers, places, topicIds } = await seededWorld(store, dice)
    const tables = await dump(store)
    const model = searchModel(tables)
    const maybe = (odds, list) => (dice.chance(odds) ? dice.pick(list) : undefined)

    let found = 0
    for (let round = 0; round < times(name === 'memory' ? 150 : 30); round++) {
      const who = dice.pick(Object.keys(callers))
      const actor = tables.actors.find((one) => one.name === who)
      const place = maybe(
        0.5,
        places.filter((id) => model.mayRead(actor, id)),
      )
      const query = [dice.pick(ASKED), maybe(0.2, ASKED)].filter(Boolean).join(' ')
      const topic_id = maybe(
        0.25,
        topicIds.filter((id) => model.mayReadTopic(actor, id)),
      )
      const asked = {
        search: {
          query: maybe(0.15, ['tag:ui', `${query} tag:ui`]) ?? query,
          under: place,
          topic_id,
          type: maybe(0.6, topic_id ? ['message'] : ['creative', 'message', 'message']),
          limit: dice.pick([3, 20, 100]),
          max_chars: 50_000,
        },
        retrieve: {
          query,
          id: place,
          ...maybe(0.4, [
            { tags: 'ui' },
            { updated_since: LATER },
            { progress_min: 1 },
            { progress_max: 0.5, updated_since: LATER },
            { include_archived: true },
          ]),
          max_chars: dice.pick([3000, 100_000]),
        },
      }

      for (const [kind, args] of Object.entries(asked)) {
        const { items, areAll } = await pagesOf(PAGE[kind](callers[who], args), 3)
        const expected = model[kind](actor, args)
        expect({ items, areAll }, `${who} ${kind} ${JSON.stringify(args)}`).toEqual({
          items: expected.slice(0, items.length),
          areAll: items.length === expected.length,
        })
        found += Math.sign(items.length)
      }
    }
    expect(found).toBeGreaterThan(times(15))
  },
  120_000,
)
