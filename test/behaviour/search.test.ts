import { describe, expect, it } from 'vitest'
import { TEAM_ON_EACH_STORE } from '../support/each-store.js'
import { expectRefused, numbers } from '../support/topic-team.js'
import { refusalOf } from '../support/workspace.js'

const hits = async (by, query, args = {}) => (await by.call('search', { query, ...args })).results
const ids = async (by, query, args = {}) => (await hits(by, query, args)).map(({ id }) => id)

describe.each(TEAM_ON_EACH_STORE)('search on the %s store', (_, team) => {
  it('finds short words, signs and accents in any case and normal form', async () => {
    const t = await team()
    await t.post('100 percent, ab, a b, cafe, snakeXcase')
    const cases = [
      ['로그인 버그를', '버그', '버그'.normalize('NFD')],
      ['the UI', 'UI', 'ui'],
      ['at 100%', '100%', '%'],
      ['say a"b', 'a"b', '"'],
      ['CAFÉ noir', 'café noir', 'cafe\u0301 NOIR'],
      ['CRE\u0300ME', 'crème'],
      ['snake_case', 'e_c'],
    ]
    for (const [text, ...queries] of cases) {
      const expected = [
        { type: 'creative', id: await t.addCreative({ description: text }), snippet: text },
        { type: 'message', id: await t.post(text), snippet: text },
      ]
      for (const query of queries) expect(await hits(t.owner, query), query).toMatchObject(expected)
    }
  })

  it('finds words far into a long message, and shows them in the snippet', async () => {
    const t = await team()
    const id = await t.post(`opening ${'Straße e\u0301 '.repeat(9000)}needle ${'z '.repeat(500)}`)
    expect(await hits(t.owner, 'NEEDLE')).toMatchObject([
      { id, snippet: expect.stringMatching(/^….{30,70}needle.*…$/) },
    ])
    expect(await ids(t.owner, 'needle opening')).toEqual([id])
    expect(await ids(t.owner, 'needle absent')).toEqual([])

    await t.owner.call('message_edit', { id, content: 'thread' })
    expect([await ids(t.owner, 'needle'), await ids(t.owner, 'thread')]).toEqual([[], [id]])
  })

  it('gives every result once, in pages within max_chars', async () => {
    const t = await team()
    for (const n of numbers(7)) await t.addCreative({ description: `kiwi "${n}"` })
    await t.postAll(numbers(60).map((n) => `${'\\ '.repeat(n % 5 ? n : 2500)}kiwi`))
    const all = await hits(t.owner, 'kiwi', { limit: 200 })
    expect(all).toHaveLength(67)

    const { min_chars } = await refusalOf(t.owner.call('search', { query: 'kiwi', max_chars: 160 }))
    expect(await hits(t.owner, 'kiwi', { max_chars: min_chars })).toEqual([all[0]])
    for (const [limit, max_chars] of [
      [7, 40_000],
      [50, 700],
      [3, 1000],
    ]) {
      const found = []
      let cursor
      do {
        const page = await t.owner.call('search', { query: 'kiwi', limit, max_chars, cursor })
        expect(JSON.stringify(page).length).toBeLessThanOrEqual(max_chars)
        found.push(...page.results)
        cursor = page.next_cursor
      } while (cursor)
      expect(found).toEqual(all)
    }
  })

  it('opens each result with the call beside it', async () => {
    const t = await team()
    const old = await t.addCreative({ description: 'Old\n\nkiwi shelved' })
    await t.owner.call('creative_update_service', { id: old, archived: true })
    await t.addCreative({ description: 'Title\n\nkiwi below', parent_id: t.creative })
    const [moved] = await t.postAll(['kiwi moved', 'kiwi stayed'])
    await t.post('kiwi private', { to: 'bot' })
    await t.post('later', { topic_id: await t.addTopic({ comment_ids: [moved] }) })
    await t.post('later')

    const found = await hits(t.bot, 'kiwi')
    expect(found).toHaveLength(5)
    for (const { open, snippet } of found)
      expect(await t.bot.call(open.tool, open.arguments, { asTool: true })).toContain(
        snippet.slice(snippet.indexOf('kiwi')),
      )
  })

  it('shows no private message of others, notice, prompt, trash or unreadable thing', async () => {
    const t = await team()
    const open = await t.post('kiwi for all')
    const toEditor = await t.post(`${'x '.repeat(3000)}kiwi`, { to: 'editor' })
    await t.insert('notice', 'kiwi')
    await t.insert('prompt', 'kiwi')
    const closed = await t.addCreative({ description: 'kiwi closed' })
    await t.postAll(
      numbers(55).map(() => 'kiwi'),
      { topic_id: closed },
    )
    for (const actor of ['bot', 'editor']) await t.share(actor, 'no_access', closed)
    const binned = await t.addCreative({ description: 'kiwi binned' })
    await t.post('kiwi', { topic_id: binned })
    await t.owner.call('creative_batch_service', { operations: [{ action: 'delete', id: binned }] })
    await t.post('kiwi', { topic_id: (await t.owner.call('whoami')).inbox_id })

    expect(await t.bot.call('search', { query: 'kiwi', limit: 1 })).toMatchObject({
      results: [{ id: open }],
      has_more: false,
    })
    expect(await ids(t.editor, 'kiwi')).toEqual([toEditor, open])
    expect(await ids(t.owner, 'kiwi', { type: 'creative' })).toEqual([closed])
    for (const place of [{ under: closed }, { topic_id: closed }])
      await expectRefused(t.owner, () => hits(t.bot, 'kiwi', place), 'not_found')
  })

  it('narrows by type, subtree and topic, and refuses what cannot match', async () => {
    const t = await team()
    const child = await t.addCreative({ description: 'kiwi', parent_id: t.creative })
    const other = await t.addCreative({ description: 'kiwi' })
    const [here, there] = [await t.post('kiwi'), await t.post('kiwi', { topic_id: other })]
    expect(await ids(t.owner, 'kiwi', { type: 'creative' })).toEqual([other, child])
    expect(await ids(t.owner, 'kiwi', { type: 'message' })).toEqual([there, here])
    expect(await ids(t.owner, 'kiwi', { under: t.creative })).toEqual([child, here])
    expect(await ids(t.owner, 'kiwi', { topic_id: other })).toEqual([there])
    for (const args of [{ type: 'creative', topic_id: other }, { cursor: 'x' }, { query: ' ' }])
      await expectRefused(t.owner, () => hits(t.owner, 'kiwi', args), 'invalid')
  })
})
