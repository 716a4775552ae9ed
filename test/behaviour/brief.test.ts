import { describe, expect, it } from 'vitest'
import { numbers, topicTeam } from '../support/topic-team.js'
import { refusalOf } from '../support/workspace.js'

const briefOf = (by) => by.call('brief', { format: 'json' })
const toolsOf = async (by) => (await briefOf(by)).next.map(({ tool }) => tool)
const park = (by, parent_id) =>
  refusalOf(by.call('creative_import_service', { markdown: '- One', parent_id }))

describe('brief', () => {
  it.each(['a', '"', '😀'])('stays under 4,000 characters when all is full of %j', async (sign) => {
    const t = await topicTeam()
    const long = `x${sign.repeat(99)}`
    for (const n of numbers(10)) {
      await t.addCreative({ description: long.repeat(5) })
      const id = await t.addCreative({ description: long.repeat(5) })
      await t.bot.call('creative_update_service', {
        id,
        assignee: 'me',
        hold: n > 1 ? long.repeat(4) : '',
      })
      await t.post('news', { topic_id: await t.addTopic({ creative_id: id, name: long }) })
      await park(t.bot, id)
    }
    for (const by of [t.bot, t.editor, t.owner]) {
      expect((await by.call('brief')).length).toBeLessThan(4000)
      expect(JSON.stringify(await briefOf(by)).length).toBeLessThan(4000)
    }
    const brief = await briefOf(t.bot)
    expect(brief.more).toEqual(['claims', 'ready', 'unread', 'approvals'])
    for (const section of brief.more) expect(brief[section]).not.toEqual([])
  })

  it('is the same whatever goes on where the caller may not look', async () => {
    const t = await topicTeam()
    const closed = await t.addCreative({ description: 'Closed' })
    const taken = await t.addCreative({ description: 'Taken', parent_id: closed })
    await t.share('bot', 'no_access', closed)
    await t.post('news')
    const before = await briefOf(t.bot)
    expect(before.unread).toMatchObject([{ topic_id: t.topic, unread_count: 1 }])

    t.clock.advance(1000)
    await t.post('aside', { to: 'editor' })
    for (const n of numbers(201))
      await t.post(`busy ${n}`, { topic_id: await t.addTopic({ creative_id: taken }) })
    expect(await briefOf(t.bot)).toEqual(before)
  })

  it('forgets a claim and a topic when access to them ends', async () => {
    const t = await topicTeam()
    await t.bot.call('creative_ready', { claim: true })
    await t.post('aside', { to: 'bot' })
    expect(await t.bot.call('brief')).toContain('Plan')
    await t.share('bot', 'no_access')
    expect(await t.bot.call('brief')).not.toMatch(/Plan|Work/)
  })

  it('takes an agent to the end of its work with listed tools alone', async () => {
    const t = await topicTeam()
    await t.post('news')
    await park(t.bot, 0)
    for (let round = 0; round < 2; round++)
      for (const { tool, arguments: args } of (await briefOf(t.bot)).next) {
        const { reach = 'listed' } = t.bot.commands.find(({ name }) => name === tool)
        expect(reach, tool).toBe('listed')
        await t.bot.call(tool, args, { asTool: true })
      }
    expect(await briefOf(t.bot)).toMatchObject({ claims: [], ready: [], unread: [] })
  })

  it('does not mark as read what is posted after it', async () => {
    const t = await topicTeam()
    await t.post('news')
    const [, mark] = (await briefOf(t.bot)).next
    await t.post('meanwhile')
    await t.bot.call(mark.tool, mark.arguments, { asTool: true })
    expect((await briefOf(t.bot)).unread).toMatchObject([{ unread_count: 1 }])
  })

  it('does not tell a reader to take or finish a task', async () => {
    const t = await topicTeam()
    await t.share('editor', 'read')
    expect(await toolsOf(t.editor)).toEqual(['creative_retrieval_service'])
    await t.bot.call('creative_ready', { claim: true })
    await t.share('bot', 'read')
    expect(await toolsOf(t.bot)).not.toContain('creative_update_service')
  })
})
