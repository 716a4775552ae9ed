import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { openWorkspace } from '../../src/composition/index.js'
import { ensureAgent } from '../../src/domain/team/index.js'
import { LazyWorkspace } from '../../src/program/lazy-workspace.js'
import { POSTGRES, tempPostgresUrl } from '../support/postgres.js'
import { refusalOf, tempFolder } from '../support/workspace.js'

const CREATE = 'creative_create_service'

function lazyBot(kind) {
  const path = join(tempFolder(), 'store')
  const [store, onCreated] = [`${kind}:${path}`, vi.fn<() => void>()]
  const bot = new LazyWorkspace({ store, actor: (team) => ensureAgent(team, 'bot'), onCreated })
  onTestFinished(() => bot.close())
  return { bot, path, store, onCreated }
}

describe.each(['sqlite', 'dir'])('a %s store that does not exist yet', (kind) => {
  test('a read and a refused write leave it unmade, and the first change makes it', async () => {
    const { bot, path, onCreated } = lazyBot(kind)
    expect((await bot.call('whoami')).actor.name).toBe('bot')
    const orphan = bot.call(CREATE, { description: 'Orphan', parent_id: 99 })
    expect((await refusalOf(orphan)).code).toBe('not_found')
    expect(existsSync(path)).toBe(false)

    const made = await Promise.all(
      ['A', 'B'].map((description) => bot.call(CREATE, { description })),
    )
    for (const { id, title } of made)
      expect(await bot.call('creative_retrieval_service', { id })).toContain(title)
    expect(onCreated).toHaveBeenCalledExactlyOnceWith(path)
  })

  test('a wait goes on in a store made meanwhile, as the same agent under another id', async () => {
    const { bot, store, onCreated } = lazyBot(kind)
    const { actor } = await bot.call('whoami')
    const waiting = bot.call('task_next', { wait: 30 })

    const owner = await openWorkspace({ store })
    onTestFinished(() => owner.close())
    expect((await owner.call('actor_add', { name: 'rival', kind: 'agent' })).id).toBe(actor.id)
    await expect.poll(() => owner.as('bot').call('whoami'), { timeout: 20_000 }).toBeDefined()
    const { id } = await owner.call(CREATE, { description: 'Plan' })
    await owner.call('topic_message_create', { topic_id: id, content: '@rival Not for the bot' })
    await owner.call('topic_message_create', { topic_id: id, content: '@bot Go' })
    await owner.as('rival').call('task_finish', {
      task_id: (await owner.as('rival').call('task_next')).task_id,
      reply: 'Done',
    })

    expect(await waiting).toMatchObject({ task_id: 2 })
    expect(onCreated).not.toHaveBeenCalled()
  })
})

test('what a lost SQLite file left refuses even a read', async () => {
  const { bot, path } = lazyBot('sqlite')
  writeFileSync(`${path}-wal`, 'a log')
  expect((await refusalOf(bot.call('whoami'))).message).toContain('store-wal')
  expect(existsSync(path)).toBe(false)
})

test.skipIf(!POSTGRES)(
  'a Postgres schema is backed up only once it holds a workspace',
  async () => {
    const workspace = new LazyWorkspace({
      store: tempPostgresUrl(),
      onCreated: vi.fn<() => void>(),
    })
    onTestFinished(() => workspace.close())
    const backUp = () => workspace.backup(() => vi.fn<() => void>())
    expect((await refusalOf(backUp())).code).toBe('not_found')
    // The first attempt made nothing.
    expect((await refusalOf(backUp())).code).toBe('not_found')

    await workspace.call('whoami')
    expect((await backUp()).rows).toBeGreaterThan(0)
  },
)
