import { expect, it } from 'vitest'
import { lines, treeWorkspace } from '../support/creative-calls.js'
import { meter } from '../support/meter.js'
import { talk } from '../support/talk.js'

/** In all texts; in all messages but no task; in three texts of each place; in none. */
const WORDS = ['the', 'thanks', '日本', 'zebra']

const search = (args) => (w, query) => w.call('search', { query, ...args })
const retrieve = (args) => (w, query) => w.json({ query, level: 1, max_chars: 3000, ...args })

/** A small project and a busy topic, both older than `size` other tasks and messages. */
async function workspaceOf(size: number) {
  const w = await treeWorkspace({ commands: [talk] })
  const rare = (at) => (at < 3 ? ' 日本' : '')
  const project = async (count) => {
    const task = (at) => `- Handle the case ${at}${rare(at)}`
    return (await w.importText(`# Project\n${lines(count, task)}`)).tree[0].id
  }
  const post = (count, topicAt) => {
    const draft = (_, at) => ({
      topic_id: topicAt(at),
      content: `Thanks for the fix${rare(count - 1 - at)}`,
      audiences: [0],
    })
    return w.call('talk', { drafts: Array.from({ length: count }, draft) })
  }

  const small = await project(10)
  await post(30, (at) => small + 1 + (at % 10))
  const busy = await w.add('Chat', small, { tags: 'ui' })
  await post(size, () => busy)
  const large = await project(size)
  await post(size, (at) => large + 1 + at)

  const guest = await w.agent('guest', { access: 'no_access' })
  await w.share(small, 'guest', 'read')
  return { w, guest, small, busy, large }
}

async function costsAt(size: number) {
  const { w, guest, small, busy, large } = await workspaceOf(size)
  const forAnyone = {
    search: search({}),
    'search in messages': search({ type: 'message' }),
    'search under a small project': search({ under: small }),
    'search in messages under it': search({ under: small, type: 'message' }),
    'search in a quiet topic': search({ topic_id: small + 1 }),
    'search in a busy topic': search({ topic_id: busy }),
    'search with a tag': (caller, word) => caller.call('search', { query: `tag:ui ${word}` }),
    retrieval: retrieve({}),
    'retrieval under a small project': retrieve({ id: small }),
    'retrieval with a tag': retrieve({ tags: 'ui' }),
    'retrieval of what has changed': retrieve({ updated_since: '2999-01-01' }),
    'retrieval of what is done': retrieve({ progress_min: 1, progress_max: 1 }),
  }
  const actions = {
    owner: {
      ...forAnyone,
      'search under a large project': search({ under: large }),
      'retrieval under a large project': retrieve({ id: large }),
    },
    guest: forAnyone,
  }

  const used = meter(w.store)
  const costs = {}
  for (const [who, caller] of Object.entries({ owner: w, guest })) {
    for (const [name, action] of Object.entries(actions[who])) {
      for (const word of WORDS) {
        Object.assign(used, { calls: 0, rows: 0 })
        await action(caller, word)
        costs[`${name} for ${word}, as the ${who}`] = { ...used }
      }
    }
  }
  return costs
}

it('search and retrieval by words read no more in a larger workspace', async () => {
  const [small, large] = [await costsAt(1500), await costsAt(4000)]
  expect(large).toEqual(small)
})
