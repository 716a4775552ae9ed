import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { TEAM_ON_EACH_STORE } from '../support/each-store.js'
import { times } from '../support/fuzz-dice.js'
import { numbers } from '../support/topic-team.js'

const ACTS = [
  'post',
  'post',
  'private',
  'notice',
  'edit',
  'delete',
  'split',
  'move',
  'branch',
  'mark',
  'mark',
]
const histories = fc.array(fc.tuple(fc.constantFrom(...ACTS), fc.nat(2), fc.nat(99), fc.nat(99)), {
  minLength: 40,
  maxLength: 40,
})

/** Plays a history on a team and on a plain list, and compares every count after each step. */
async function play(t, history) {
  const actors = [t.owner, t.editor, t.bot]
  const topics = [t.topic, t.creative]
  const cursors = new Map()
  let rows = []
  const seenIn = (topic, who) =>
    rows.filter((row) => row.topic === topic && (row.parties?.includes(who) ?? true))

  for (const [act, who, a, b] of history) {
    const by = actors[who]
    const topic = topics[a % topics.length]
    const seen = seenIn(topic, who)
    const row = seen[b % seen.length]
    if (act === 'post') rows.push({ id: await t.post('a', { topic_id: topic }, by), topic, who })
    else if (act === 'private') {
      const id = await t.post('b', { topic_id: topic, to: ['editor', 'bot'][b % 2] }, by)
      rows.push({ id, topic, who, parties: [who, 1 + (b % 2)] })
    } else if (act === 'notice') rows.push({ id: await t.insert('notice'), topic: t.topic })
    else if (!row) continue
    else if (act === 'mark') {
      await by.call('topic_mark_read', { topic_id: topic, ...(a % 2 && { message_id: row.id }) })
      cursors.set(`${topic} ${who}`, a % 2 ? row.id : Math.max(...seen.map(({ id }) => id)))
    } else if (row.who === undefined) continue
    else if (act === 'edit')
      await actors[row.who].call('message_edit', { id: row.id, content: `${b}` })
    else if (act === 'delete') {
      await actors[row.who].call('message_delete', { id: row.id })
      rows = rows.filter((other) => other !== row)
    } else if (act === 'move') {
      row.topic = topics[(a + 1) % topics.length]
      await by.call('move_message', { id: row.id, topic_id: row.topic })
    } else if (act === 'split') {
      row.topic = (
        await by.call('topic_create', { creative_id: t.creative, comment_ids: row.id })
      ).id
      topics.push(row.topic)
    } else {
      const { id } = await by.call('topic_branch', { source_topic_id: topic, comment_ids: row.id })
      topics.push(id)
      rows.push({ ...row, topic: id, id: (await t.page({ topic_ids: id }, by)).messages[0].id })
    }

    const include_system = b % 2 === 0
    for (const [reader, actor] of actors.entries()) {
      const listed = await actor.call('topic_list', { creative_id: t.creative, include_system })
      for (const { id, unread_count } of listed.topics) {
        const news = seenIn(id, reader)
          .filter((one) => one.who !== reader && (include_system || one.who !== undefined))
          .filter((one) => one.id > (cursors.get(`${id} ${reader}`) ?? 0))
        expect(unread_count, `after ${act}`).toBe(news.length)
      }
    }
  }
}

describe.each(TEAM_ON_EACH_STORE)('unread counts on the %s store', (_, team) => {
  it('equal the messages of others above the cursor, after any history', () =>
    fc.assert(
      fc.asyncProperty(histories, async (history) => play(await team(), history)),
      { seed: 20_260_101, numRuns: times(8), endOnFailure: true },
    ))

  it('are changed by marking, and not by reading or by moving the topic', async () => {
    const t = await team()
    const [first] = await t.postAll(numbers(30).map(String))
    const unread = async (by) => (await t.describe(t.topic, {}, by)).unread_count
    await t.page({}, t.bot)
    expect(await unread(t.bot)).toBe(30)

    await t.bot.call('topic_mark_read', { topic_id: t.topic, message_id: first })
    await t.owner.call('topic_move', { topic_id: t.topic, creative_id: await t.addCreative() })
    expect([await unread(t.owner), await unread(t.bot), await unread(t.editor)]).toEqual([
      0, 29, 30,
    ])

    await t.bot.call('topic_mark_read', { topic_id: t.topic, message_id: 9999 })
    await t.post('new')
    expect(await unread(t.bot)).toBe(1)
  })
})
