import { describe, expect, test } from 'vitest'
import { tokenFor } from '../support/server.js'
import { POSTGRES, tempPostgresUrl } from '../support/postgres.js'
import { messageTexts } from '../support/program.js'
import { servedStore } from '../support/running-server.js'
import { numbers } from '../support/topic-team.js'

async function twoServers() {
  const store = await servedStore(tempPostgresUrl())
  const [a, b] = await Promise.all([store.start(), store.start()])
  const post = (server, content) =>
    server.call('topic_message_create', { topic_id: store.topic_id, content })
  return { ...store, a, b, post }
}

describe.skipIf(!POSTGRES)('two servers on one Postgres', () => {
  test("continue each other's cursors", async () => {
    const { a, b, post, topic_id } = await twoServers()
    const page = async (server, cursor?) => {
      const args = { topic_ids: topic_id, limit: 2, format: 'json', cursor }
      return (await server.call('topic_messages', args)).topics[0]
    }
    for (const content of ['1', '2', '3', '4']) await post(a, content)

    const first = await page(a)
    await post(b, 'Later')
    const second = await page(b, first.next_cursor)
    const texts = [...second.messages, ...first.messages].map(({ content }) => content)
    expect(texts).toEqual(['1', '2', '3', '4'])
  })

  test('give a worker on one the turn that was posted on the other', async () => {
    const { a, b, post, box, owner, creative_id, topic_id } = await twoServers()
    await owner.call('actor_add', { name: 'bot', kind: 'agent' })
    await owner.call('creative_share', { id: creative_id, actor: 'bot', level: 'write' })
    await owner.call('topic_update', { topic_id, primary_agent: 'bot' })
    await post(a, 'Who are you?')

    const env = { ...b.env, PLEACH_TOKEN: await tokenFor(owner, 'bot') }
    const { stdout } = await box.run('work --drain -- pleach whoami', { env })
    expect(stdout).toContain('1 done, 0 failed, 0 lost')
    expect(await messageTexts(owner, topic_id)).toEqual([
      'Who are you?',
      expect.stringContaining('bot'),
    ])
  })

  test('lose no acknowledged write when one is killed amid writes', async () => {
    const { a, b, post, owner, topic_id } = await twoServers()
    const acknowledged = []
    const write = async (server, writer) => {
      for (const round of numbers(15)) {
        const content = `${writer}-${round}`
        expect(await post(server, content)).not.toHaveProperty('error')
        acknowledged.push(content)
        if (server === a && round === 5) a.signal('SIGKILL')
      }
    }

    const ends = await Promise.allSettled([a, a, a, b, b].map(write))
    expect(ends.map(({ status }) => status === 'fulfilled')).toEqual([
      false,
      false,
      false,
      true,
      true,
    ])
    const texts = await messageTexts(owner, topic_id)
    expect(texts).toEqual(expect.arrayContaining(acknowledged))
    expect(new Set(texts).size).toBe(texts.length)
  })
})
