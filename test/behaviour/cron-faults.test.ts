import { describe, expect, test } from 'vitest'
import { openWorkspace } from '../../src/composition/index.js'
import { entities, entityVersions } from '../../src/domain/scripts/definitions/entities.js'
import { cronJobs } from '../../src/domain/dispatch/cron/cron-jobs.js'
import { jsonFile, script } from '../support/scripts.js'
import { topicTeam } from '../support/topic-team.js'

const MINUTE = 60_000
const HOUR = 60 * MINUTE
const YEAR = 365 * 24 * HOUR
const HOURLY = '0 * * * *'

/** Time moves only when the test says so, and no run is ever driven. */
function stillClock(now) {
  const sleep = (_, signal) =>
    new Promise((resolve) =>
      signal?.aborted ? resolve() : signal?.addEventListener('abort', resolve),
    )
  return { now, sleep }
}

async function timedTeam() {
  let time = Date.parse('2026-01-01T00:00:00Z')
  const team = await topicTeam({ clock: stillClock(() => time) })
  const { owner, topic } = team
  const addJob = (content = 'Go') =>
    owner.call('cron_create', { topic_id: topic, schedule: HOURLY, content })
  const addTriggers = (names = ['hourly']) =>
    owner.call('apply', {
      files: [
        script('job', 'return 1'),
        ...names.map((name) =>
          jsonFile(`triggers/${name}`, { on: 'cron', script: 'job', schedule: HOURLY }),
        ),
      ],
    })

  return {
    ...team,
    addJob,
    addTriggers,
    advance: (milliseconds) => void (time += milliseconds),
    runs: async () => (await owner.call('history')).runs,
    /** A new process on the same store, whose clock is off. */
    async tickOffBy(offset) {
      const store = {
        open: async () => {},
        close: async () => {},
        read: (body) => owner.store.read(body),
        write: (body) => owner.store.write(body),
        watch: (tables, listener) => owner.store.watch(tables, listener),
      }
      const other = await openWorkspace({ store, clock: stillClock(() => time + offset) })
      await other.tick()
      await other.close()
    },
  }
}

describe.each([
  ['a cron job', (team) => team.addJob(), (team) => team.texts()],
  ['a cron trigger', (team) => team.addTriggers(), (team) => team.runs()],
])('%s', (_, add, firings) => {
  test('fires at its next proper time after one tick that was a year ahead', async () => {
    const team = await timedTeam()
    await add(team)
    await team.owner.tick()
    await team.tickOffBy(YEAR)
    expect(await firings(team)).toHaveLength(1)

    team.advance(MINUTE)
    await team.owner.tick()
    team.advance(58 * MINUTE)
    await team.owner.tick()
    expect(await firings(team)).toHaveLength(1)

    team.advance(MINUTE)
    await team.owner.tick()
    expect(await firings(team)).toHaveLength(2)
  })

  test('that was made a year ahead fires at its next proper time', async () => {
    const team = await timedTeam()
    team.advance(YEAR)
    await add(team)
    await team.owner.tick()
    team.advance(-YEAR)
    await team.owner.tick()
    team.advance(HOUR)
    await team.owner.tick()
    expect(await firings(team)).toHaveLength(1)
  })

  test('fires once for each time when clocks differ by minutes', async () => {
    const team = await timedTeam()
    await add(team)
    for (let minute = 0; minute < 150; minute += 2) {
      await team.tickOffBy(9 * MINUTE)
      await team.owner.tick()
      team.advance(2 * MINUTE)
    }
    expect(await firings(team)).toHaveLength(2)
  })

  test.each([
    ['ahead', YEAR, 1],
    ['behind', -YEAR, 0],
  ])(
    'does not fire over and over beside a clock that stays a year %s',
    async (_, offset, count) => {
      const team = await timedTeam()
      await add(team)
      for (let minute = 0; minute < 10; minute++) {
        await team.tickOffBy(offset)
        await team.owner.tick()
        team.advance(MINUTE)
      }
      expect(await firings(team)).toHaveLength(count)
    },
  )
})

test.each([
  [{ schedule: 'often' }, /"often".* cannot be read/],
  [{ timezone: 'Mars/Olympus' }, /Olympus.* cannot be read/],
  [{ created_by: 999 }, /is missing/],
])('a job with %o is reported, and stops no other', async (damage, words) => {
  const { owner, addJob, advance, texts } = await timedTeam()
  const { id } = await addJob('Damaged')
  await addJob('Sound')
  const change = (columns) => owner.store.write((tx) => cronJobs.update(tx, [{ id, ...columns }]))
  await change(damage)

  advance(HOUR)
  expect(await owner.tick()).toMatchObject({ fired: 1 })
  expect(await texts()).toEqual(['Sound'])
  expect((await owner.call('cron_list')).jobs[0].problem).toMatch(words)
  expect(await owner.call('doctor')).toMatchObject({
    healthy: false,
    problems: [{ table: 'cron_jobs', id, problem: expect.stringMatching(words) }],
  })

  await change({ schedule: HOURLY, timezone: 'UTC', created_by: 1 })
  advance(MINUTE)
  await owner.tick()
  expect(await texts()).toEqual(['Sound', 'Damaged'])
  expect((await owner.call('cron_list')).jobs[0]).not.toHaveProperty('problem')
})

test('a trigger whose zone cannot be read is reported, and stops no other work', async () => {
  const { owner, addJob, addTriggers, advance, runs, texts } = await timedTeam()
  await addTriggers(['damaged', 'sound'])
  await addJob()
  await owner.store.write(async (tx) => {
    const { version_id } = await entities.first(tx, {
      index: 'name',
      equal: ['trigger', 'damaged'],
    })
    const trigger = { on: 'cron', script: 'job', schedule: HOURLY, timezone: 'Mars/Olympus' }
    await entityVersions.update(tx, [{ id: version_id, content: JSON.stringify(trigger) }])
  })

  advance(HOUR)
  await owner.tick()
  expect(await runs()).toHaveLength(1)
  expect(await texts()).toEqual(['Go'])
  expect((await owner.call('doctor')).problems).toMatchObject([
    { problem: expect.stringContaining('Olympus'), remedy: expect.stringContaining('damaged') },
  ])
})
