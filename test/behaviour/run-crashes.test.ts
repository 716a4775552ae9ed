import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { systemClock } from '../../src/adapters/system/clock.js'
import { openWorkspace, StoreError } from '../../src/composition/index.js'
import { storeAt } from '../../src/composition/store-url.js'
import { POSTGRES, tempPostgresUrl } from '../support/postgres.js'
import { jsonFile, mockService, script, whenRun } from '../support/scripts.js'
import { tempFolder } from '../support/workspace.js'

const PAST_THE_LEASE = { ...systemClock, now: () => Date.now() + 16_000 }
const POLL = { timeout: 60_000, interval: 10 }

const JOB = script(
  'job',
  `const make = (part) => ctx.call('creative_create_service', { description: part, parent_id: input.id })
await make('a')
const both = await Promise.all([make('b'), make('c')])
await ctx.http('far', '/' + input.id, { method: 'POST', body: {} })
return [...both, await make('d')].map((one) => one.title).join('')`,
)

/** A store whose process dies just before, or just after, one of its commits. */
async function mortal(url, moment) {
  const store = await storeAt(url)
  const life = { moments: -Infinity, isDead: false }
  const pass = () => {
    life.isDead ||= life.moments++ === moment
    if (life.isDead) throw new StoreError('unavailable', 'Dead')
  }
  const write = async (body) => {
    if (life.isDead) pass()
    const result = await store.write(async (tx) => [await body(tx), pass()][0])
    pass()
    return result
  }
  const read = async (body) => (life.isDead ? pass() : store.read(body))
  const dying = {
    read,
    write,
    open: store.open.bind(store),
    watch: store.watch.bind(store),
    close: store.close.bind(store),
  }
  return { workspace: await openWorkspace({ store: dying }), life }
}

describe.each([
  ['SQLite', () => join(tempFolder(), 'store.db')],
  ...(POSTGRES ? [['Postgres', tempPostgresUrl]] : []),
])('on %s', (_, newStore) => {
  async function prepared() {
    const url = newStore()
    const service = await mockService()
    const open = async (options = {}) => {
      const workspace = await openWorkspace({ store: url, ...options })
      onTestFinished(() => workspace.close())
      return workspace
    }
    const survivor = await open({ clock: PAST_THE_LEASE })
    await survivor.call('apply', {
      files: [JOB, jsonFile('connections/far', { base_url: service.url })],
    })

    const start = async (workspace) => {
      const { id } = await survivor.call('creative_create_service', { description: 'Place' })
      return { id, run: (await workspace.call('run', { script: 'job', input: { id } })).run }
    }
    const sentFor = (id) => service.requests.filter((request) => request.url === `/${id}`).length
    const expectDoneOnce = async ({ id, run }) => {
      expect((await whenRun(survivor, run, 'succeeded')).result).toBe('bcd')
      const { creatives } = await survivor.call('creative_retrieval_service', {
        id,
        format: 'json',
      })
      expect(creatives[0].children.map((child) => child.description)).toEqual(['a', 'b', 'c', 'd'])
      expect(sentFor(id)).toBe(1)
    }
    return { url, open, survivor, start, sentFor, expectDoneOnce }
  }

  test(
    'a driver that dies before or after any commit is replaced, and nothing happens twice',
    { timeout: 600_000 },
    async () => {
      const { url, survivor, start, sentFor, expectDoneOnce } = await prepared()
      let parked = 0
      // Taking it up, five steps, the mark before the request, and the end.
      for (let moment = 0; moment < 2 * 8; moment++) {
        const { workspace, life } = await mortal(url, moment)
        const started = await start(workspace)
        life.moments = 0
        await expect.poll(() => life.isDead, POLL).toBe(true)
        await workspace.close()

        await survivor.tick()
        const { run, id } = started
        if ((await survivor.call('run_wait', { run, wait: 50 })).status === 'waiting') {
          parked += 1
          await survivor.call('continue', { run, answer: sentFor(id) === 1 ? '{}' : undefined })
        }
        await expectDoneOnce(started)
      }
      expect(parked).toBe(2)
    },
  )

  test('a driver that dies around a sleep or a question is replaced, and asks once', async () => {
    const { url, survivor, start } = await prepared()
    const body = "await ctx.sleep('50ms')\nreturn ctx.ask('Ship it?', { topic_id: input.id })"
    await survivor.call('apply', { files: [script('job', body)] })
    // Taking it up, the start and the end of the sleep, and the question.
    for (let moment = 0; moment < 2 * 4; moment++) {
      const { workspace, life } = await mortal(url, moment)
      const { id, run } = await start(workspace)
      life.moments = 0
      const isAsking = async () =>
        (await survivor.call('position', { run })).pending?.call === 'ctx.ask'
      // A sleep that is already over has no start to commit, so the last moments may not come.
      await expect.poll(async () => life.isDead || isAsking(), POLL).toBe(true)
      await workspace.close()

      await survivor.tick()
      await expect.poll(isAsking, POLL).toBe(true)
      await survivor.call('continue', { run, answer: 'yes' })
      expect(await whenRun(survivor, run, 'succeeded')).toMatchObject({ result: 'yes', steps: 2 })
      const said = await survivor.call('topic_messages', { topic_ids: id })
      expect(said.match(/Ship it/g)).toHaveLength(1)
    }
  })

  test('of several processes that take up one run, one drives it', async () => {
    const { open, start, expectDoneOnce } = await prepared()
    const rivals = [await open(), await open(), await open()]
    const started = await start(rivals[0])
    await Promise.all(rivals.map((rival) => rival.tick()))
    await expectDoneOnce(started)
  })
})
