import { expect, test } from 'vitest'
import { expectRefused, topicTeam } from '../support/topic-team.js'
import { fakeClock } from '../support/workspace.js'

const HOUR = 3_600_000

async function withCron(options = {}) {
  const team = await topicTeam(options)
  const create = (args = {}, by = team.owner) =>
    by.call('cron_create', { topic_id: team.topic, schedule: '0 * * * *', content: 'Go', ...args })
  const tickAfter = (hours) => (team.clock.advance(hours * HOUR), team.owner.tick())
  return { ...team, create, tickAfter }
}

test('a job posts when it is due, once, and wakes the pinned agent', async () => {
  const { owner, bot, topic, create, tickAfter, texts } = await withCron()
  await owner.call('topic_update', { topic_id: topic, primary_agent: 'bot' })
  await create()

  expect(await tickAfter(0.5)).toMatchObject({ fired: 0, next_at: /T01:00:00/ })
  expect(await tickAfter(0.5)).toMatchObject({ fired: 1 })
  expect(await tickAfter(0)).toMatchObject({ fired: 0 })
  expect(await texts()).toEqual(['Go'])
  expect((await bot.call('task_next')).messages).toMatchObject([{ author: 'owner', content: 'Go' }])
})

test('missed ticks fire once, and the schedule goes on from now', async () => {
  const { create, tickAfter, texts } = await withCron()
  await create()
  expect((await tickAfter(50.5)).next_at).toMatch(/^2026-01-03T03:00:00/)
  expect(await texts()).toEqual(['Go'])
})

test.each([
  [
    'a skipped time comes an hour late',
    '30 2 * * *',
    'Europe/Berlin',
    '03-28T12:00',
    48,
    ['03-29T01:30', '03-30T00:30'],
  ],
  [
    'a repeated time comes once',
    '30 2 * * *',
    'Europe/Berlin',
    '10-24T12:00',
    48,
    ['10-25T00:30', '10-26T01:30'],
  ],
  [
    'a job made in the repeated hour waits a day',
    '30 2 * * *',
    'Europe/Berlin',
    '10-25T01:00',
    26,
    ['10-26T01:30'],
  ],
  [
    'a job made just after the jump still comes',
    '30 2 * * *',
    'Europe/Berlin',
    '03-29T01:00',
    2,
    ['03-29T01:30'],
  ],
  [
    'nine stays nine in spring',
    '0 9 * * *',
    'America/New_York',
    '03-07T00:00',
    48,
    ['03-07T14:00', '03-08T13:00'],
  ],
  [
    'nine stays nine in autumn',
    '0 9 * * *',
    'America/New_York',
    '10-31T00:00',
    48,
    ['10-31T13:00', '11-01T14:00'],
  ],
  [
    'a pace is kept in spring',
    '*/30 * * * *',
    'Europe/Berlin',
    '03-29T00:00',
    2,
    ['03-29T00:30', '03-29T01:00', '03-29T01:30', '03-29T02:00'],
  ],
  [
    'a pace is kept in autumn',
    '*/30 * * * *',
    'Europe/Berlin',
    '10-25T00:00',
    2,
    ['10-25T00:30', '10-25T01:00', '10-25T01:30', '10-25T02:00'],
  ],
  [
    'a change of half an hour counts',
    '15 2 * * *',
    'Australia/Lord_Howe',
    '10-03T00:00',
    48,
    ['10-03T15:45', '10-04T15:15'],
  ],
])('daylight saving: %s', async (_, schedule, timezone, start, hours, expected) => {
  const clock = fakeClock(Date.parse(`2026-${start}Z`))
  const { owner, create, page } = await withCron({ clock })
  await create({ schedule, timezone })
  for (let quarter = 0; quarter < hours * 4; quarter++) {
    clock.advance(HOUR / 4)
    await owner.tick()
  }
  expect((await page()).messages.map(({ created_at }) => created_at.slice(5, 16))).toEqual(expected)
})

test('a job posts with the access that its creator has at the time', async () => {
  const { editor, create, share, tickAfter, texts } = await withCron()
  await create({}, editor)
  await share('editor', 'read')
  await tickAfter(1)
  await tickAfter(1)

  expect(await texts()).toEqual([])
  expect((await editor.call('cron_list')).jobs[0].problem).toMatch(/feedback/)

  await share('editor', 'feedback')
  await tickAfter(1)
  expect(await texts()).toEqual(['Go'])
  expect((await editor.call('cron_list')).jobs[0]).not.toHaveProperty('problem')
})

test('a job is cancelled by its creator or with write access, and then posts no more', async () => {
  const { owner, editor, create, share, tickAfter } = await withCron()
  const { id } = await create()
  await share('editor', 'feedback')
  await expectRefused(owner, () => editor.call('cron_cancel', { id }), 'forbidden')
  await editor.call('cron_cancel', { id: (await create({}, editor)).id })
  await owner.call('cron_cancel', { id })
  expect(await tickAfter(1)).toMatchObject({ fired: 0, next_at: null })
})

test.each([
  { schedule: 'daily' },
  { schedule: '61 * * * *' },
  { schedule: '0 0 31 2 *' },
  { schedule: '2030-01-01T00:00:00' },
  { timezone: 'Mars/Olympus' },
])('a job with %o is refused', async (args) => {
  const { owner, create } = await withCron()
  await expectRefused(owner, () => create(args), 'invalid', /schedule/)
})
