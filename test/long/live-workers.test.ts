import { describe, expect, test } from 'vitest'
import { fill } from '../support/filled-store.js'
import { PGBOUNCER, throughPgBouncer } from '../support/pgbouncer.js'
import { POSTGRES, tempPostgresUrl } from '../support/postgres.js'
import { numbers } from '../support/topic-team.js'
import { eventually, LABELS, workplace } from '../support/workers.js'

const TOPICS = 20
const ROUNDS = 50
const POSTERS = 4

async function fullStore(): Promise<string> {
  const url = tempPostgresUrl()
  await fill(url, { tasks: 5000, messages: 20_000 })
  return url
}

async function expectAnswersLive(store: string): Promise<void> {
  const { owner, topic, addTopic, post, start, turns, texts } = await workplace(store)
  const topics = [topic]
  while (topics.length < TOPICS) topics.push(await addTopic())
  const workers = await Promise.all(numbers(4).map(() => start(LABELS)))

  await Promise.all(
    numbers(POSTERS).map(async (poster) => {
      const own = topics.filter((_, at) => at % POSTERS === poster - 1)
      for (const round of numbers(ROUNDS)) for (const id of own) await post(`ask-${round}`, id)
    }),
  )
  await eventually(async () => expect(await turns('open')).toEqual([]))
  for (const worker of workers) worker.signal('SIGTERM')
  for (const { ended } of workers) {
    expect(await ended).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^Turns: [1-9]\d* done, 0 failed, 0 lost/),
    })
  }

  for (const id of topics) {
    const replies = (await texts(id)).filter((text) => !text.startsWith('ask-'))
    expect(replies.join('\n').split('\n')).toEqual(numbers(ROUNDS).map((round) => `got-${round}`))
  }
  expect(await owner.call('doctor', {})).toMatchObject({ problem_count: 0 })
}

describe.skipIf(!POSTGRES)(
  'four workers answer 1,000 messages that are posted while they work',
  { timeout: 600_000 },
  () => {
    test('on a new Postgres store', () => expectAnswersLive(tempPostgresUrl()))

    test('on a full one', async () => expectAnswersLive(await fullStore()))

    test.skipIf(!PGBOUNCER && !process.env.PLEACH_TEST_NO_SKIPS)(
      'behind PgBouncer in transaction mode, with fewer connections than callers',
      async () => expectAnswersLive(await throughPgBouncer(tempPostgresUrl(), 4)),
    )
  },
)
