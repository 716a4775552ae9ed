import { describe, expect, it } from 'vitest'
import { expectRefused, numbers, topicTeam } from '../support/topic-team.js'

async function withUnread(count, text = (n) => `Line ${n}`) {
  const t = await topicTeam()
  const ids = await t.postAll(numbers(count).map(text))
  const call = (name, args = {}) => t.editor.call(name, { topic_id: t.topic, ...args })
  return { ...t, ids, call }
}

describe('the first unread message', () => {
  it('is the oldest of others that the reader may see, and no notice', async () => {
    const t = await withUnread(0)
    await t.post('Aside', { to: ['bot'] })
    await t.insert('notice')
    for (const n of numbers(30)) await t.post(`Mine ${n}`, {}, t.editor)
    expect(await t.call('topic_unread')).toMatchObject({ unread_count: 0, first_unread_id: null })

    const first = await t.post('For you', { to: ['editor'] })
    await t.post('For all')
    expect(await t.call('topic_unread')).toMatchObject({ unread_count: 2, first_unread_id: first })
  })

  it.each([
    ['many', 130, (n) => `Line ${n}`],
    ['long', 12, (n) => `Line ${n}${'\n"'.repeat(4000)}`],
  ])(
    "following the brief's steps shows each of %s messages before it is marked",
    async (_, count, text) => {
      const t = await withUnread(count, text)
      const client = { maxChars: 30_000 }
      const shown = new Set()
      for (let left = count; left > 0;) {
        const { next } = await t.editor.call('brief', { format: 'json' }, client)
        const argsOf = (name) => next.find(({ tool }) => tool === name).arguments
        const page = await t.editor.call('topic_messages', argsOf('topic_messages'), client)
        for (const [, id] of page.matchAll(/^### \[(\d+)\]/gm)) shown.add(Number(id))

        const { unread_count } = await t.call('topic_mark_read', argsOf('topic_mark_read'))
        expect(unread_count).toBeLessThan(left)
        left = unread_count
        expect(shown.size).toBe(count - left)
      }
    },
  )

  it('has a page of its own when no page could hold it', async () => {
    const t = await withUnread(2, () => 'x'.repeat(3000))
    const { page } = await t.call('topic_unread', { max_chars: 2000 })
    expect(page).toMatchObject({ max_message_id: t.ids[0], limit: 1 })
  })
})

describe('marking what was seen', () => {
  it('marks nothing when an unread message lies before it, and says so', async () => {
    const t = await withUnread(5)
    expect(await t.call('topic_mark_read', { from_id: t.ids[1] })).toMatchObject({
      unread_count: 5,
      warnings: [expect.stringContaining(`start at ${t.ids[0]}`)],
    })
    const seen = { from_id: t.ids[0], message_id: t.ids[2] }
    expect(await t.call('topic_mark_read', seen)).toMatchObject({ unread_count: 2 })
  })

  it('never makes unread what was read', async () => {
    const t = await withUnread(5)
    await t.call('topic_mark_read')
    const seen = { from_id: t.ids[0], message_id: t.ids[1] }
    expect(await t.call('topic_mark_read', seen)).toMatchObject({ unread_count: 0 })
  })

  it('keeps the counts true over steps of any length, both ways', async () => {
    const t = await withUnread(0)
    const all = []
    for (const n of numbers(90)) {
      const isOwn = n % 4 === 0
      if (n % 7 === 0) await t.insert('notice')
      if (n % 9 === 0) await t.post('Hidden', { to: ['bot'] })
      const to = n % 5 === 0 ? { to: [isOwn ? 'bot' : 'editor'] } : {}
      all.push({ id: await t.post('Text', to, isOwn ? t.editor : t.owner), isOwn })
    }
    for (const at of [2, 3, 40, 35, 85, 89, 1, 60, 0]) {
      const { unread_count } = await t.call('topic_mark_read', { message_id: all[at].id })
      expect(unread_count).toBe(all.slice(at + 1).filter(({ isOwn }) => !isOwn).length)
      expect(await t.owner.call('doctor', {})).toMatchObject({ problems: [] })
    }
  })
})

describe('topic_mark_unread', () => {
  it('goes back to a message, the first too, or to the newest of others', async () => {
    const t = await withUnread(4)
    await t.post('Mine', {}, t.editor)
    await t.call('topic_mark_read')
    const mark = async (args) => (await t.call('topic_mark_unread', args)).unread_count

    expect(await mark({})).toBe(1)
    expect(await mark({ message_id: t.ids[0] })).toBe(4)
    expect(await mark({ message_id: t.ids[2] })).toBe(4)
    expect(await t.describe(t.topic, {}, t.bot)).toMatchObject({ unread_count: 5 })
  })

  it('refuses a message that is hidden or elsewhere, and what cannot be unread', async () => {
    const t = await withUnread(1)
    const hidden = await t.post('Aside', { to: ['bot'] })
    const elsewhere = await t.post('Main', { topic_id: t.creative })
    const own = await t.post('Mine', {}, t.editor)
    const mark = (message_id) => () => t.call('topic_mark_unread', { message_id })

    await expectRefused(t.owner, mark(hidden), 'not_found')
    await expectRefused(t.owner, mark(elsewhere), 'not_found')
    await expectRefused(t.owner, mark(own), 'invalid', /Nobody else/)
  })
})

describe('topic_stretch', () => {
  it('leads both ways from any message through all that the reader sees, once', async () => {
    const t = await withUnread(0)
    const visible = []
    for (const n of numbers(80)) {
      if (n % 6 === 0) await t.post('Hidden', { to: ['bot'] })
      if (n % 9 === 0) visible.push(await t.insert('notice'))
      visible.push(await t.post('Text', n % 4 === 0 ? { to: ['editor'] } : {}))
    }

    const starts = [visible[41]]
    const at = (from_id) => t.call('topic_stretch', { from_id })
    for (let id; (id = (await at(starts[0])).earlier_id);) starts.unshift(id)
    for (let id; (id = (await at(starts.at(-1))).later_id);) starts.push(id)

    const found = []
    for (const [index, start] of starts.entries()) {
      const ids = (await at(start)).messages.map(({ id }) => id)
      found.push(...ids.filter((id) => id < (starts[index + 1] ?? Infinity)))
    }
    expect(found).toEqual(visible)
  })

  it('clips each long message by itself, and gives its length', async () => {
    const t = await withUnread(3, (n) => '😀'.repeat(n * 3000))
    const { messages } = await t.call('topic_stretch')
    expect(messages.map((one) => [one.content.length, one.content_length])).toEqual([
      [6000, undefined],
      [8000, 12_000],
      [8000, 18_000],
    ])
  })
})

it('an edit is marked in both formats, and saving the same text is no edit', async () => {
  const t = await withUnread(2)
  await t.owner.call('message_edit', { id: t.ids[0], content: 'Changed' })
  await t.owner.call('message_edit', { id: t.ids[1], content: 'Line 2' })

  expect((await t.page()).messages.map(({ edited }) => edited)).toEqual([true, undefined])
  const text = await t.owner.call('topic_messages', { topic_ids: t.topic })
  expect(text.match(/^###.*\(edited\)\n.*/gm)).toEqual([expect.stringMatching(/> Changed$/)])
})
