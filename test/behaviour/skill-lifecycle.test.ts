import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { MemoryStore } from '../../src/adapters/stores/memory/index.js'
import { POSTGRES, tempPostgresUrl } from '../support/postgres.js'
import { FilesystemStore } from '../../src/adapters/stores/filesystem/index.js'
import { SqliteStore } from '../../src/adapters/stores/sqlite/index.js'
import { DRAFT } from '../support/skill-drafts.js'
import { fakeClock, refusalOf, tempFolder, testWorkspace } from '../support/workspace.js'

const STORES = [
  ['memory', () => new MemoryStore()],
  ['SQLite', () => new SqliteStore({ path: join(tempFolder(), 'store.db') })],
  ['a folder', () => new FilesystemStore({ path: join(tempFolder(), 'store') })],
  ...(POSTGRES ? [['Postgres', tempPostgresUrl] as const] : []),
] as const

describe.each(STORES)('the lifecycle of skills on %s', (_, newStore) => {
  async function team(skills = {}) {
    const clock = fakeClock()
    const owner = await testWorkspace({ store: newStore(), clock, skills })
    await owner.call('actor_add', { name: 'bot', kind: 'agent' })
    const bot = owner.as('bot')
    const take = (step, args = {}, by = owner) =>
      by.call(`skill_${step}`, { name: 'deploy', ...args })
    const stage = async (body, name = 'deploy') => {
      await bot.call('SkillDraft', { ...DRAFT, name, body })
      for (const step of ['evaluate', 'stage']) await take(step, { name })
    }
    const release = async (body, name = 'deploy') => {
      await stage(body, name)
      await take('activate', { name })
    }
    const states = async () => (await take('versions')).versions.map(({ state }) => state)
    return { owner, bot, clock, take, stage, release, states }
  }

  test('steps come in order, only from a person, and each records who and when', async () => {
    const { owner, bot, clock, take } = await team()
    await owner.call('actor_add', { name: 'editor', kind: 'person', access: 'write' })
    await owner.call('actor_add', { name: 'reader', kind: 'person', access: 'read' })
    expect(await bot.call('SkillDraft', DRAFT)).toMatchObject({ version: 1 })

    const steps = ['evaluate', 'stage', 'activate']
    for (const step of steps) {
      expect((await owner.call('skill_list')).skills).toEqual([])
      for (const other of steps.filter((one) => one !== step))
        expect((await refusalOf(take(other))).code).toBe('conflict')
      for (const by of [bot, owner.as('reader')])
        expect((await refusalOf(take(step, {}, by))).code).toBe('forbidden')
      clock.advance(60_000)
      await take(step, {}, owner.as('editor'))
    }
    for (const step of ['rollback', 'archive', 'reject', 'import', 'review', 'discard'])
      expect((await refusalOf(take(step, {}, bot))).code).toBe('forbidden')

    const shown = await take('version')
    expect(shown.owner).toBe('bot')
    expect(
      shown.steps.map(({ state, actor, at }) => `${state} ${actor} ${at.slice(11, 16)}`),
    ).toEqual([
      'draft bot 00:00',
      'evaluated editor 00:01',
      'staged editor 00:02',
      'active editor 00:03',
    ])
  })

  test('each rollback serves the version before, as it was written', async () => {
    const { take, release, states } = await team()
    for (const body of ['one', 'two', 'three']) await release(body)
    expect(await states()).toEqual(['active', 'archived', 'archived'])
    for (const body of ['two', 'one']) {
      await take('rollback')
      expect((await take('prompt')).text).toBe(body)
    }
    await expect(take('rollback')).rejects.toThrow(/No version of deploy was active before/)
    expect(await states()).toEqual(['archived', 'archived', 'active'])
    expect((await take('version', { version: 3 })).body).toBe('three')
  })

  test('two activations at once leave one version active', async () => {
    const { take, stage, states } = await team()
    for (const body of ['one', 'two']) await stage(body)
    const all = await Promise.allSettled([1, 2, 2].map((version) => take('activate', { version })))
    expect(all.filter(({ status }) => status === 'fulfilled')).toHaveLength(2)
    expect((await states()).sort()).toEqual(['active', 'archived'])
  })

  test('a version that fails the host’s evaluator is rejected, with its verdict', async () => {
    const evaluate = async ({ body }) => ({ passed: false, findings: [`Too short: ${body}`] })
    const { bot, take } = await team({ evaluator: { evaluate } })
    await bot.call('SkillDraft', DRAFT)
    expect(await take('evaluate')).toMatchObject({
      state: 'rejected',
      verdict: { passed: false, findings: ['Too short: Tag it.'] },
    })
    expect((await refusalOf(take('stage'))).code).toBe('conflict')
  })

  test('the watch notices one skill going while another comes, and ignores drafts', async () => {
    const { owner, take, stage, release } = await team()
    const stamp = async () => (await owner.call('skill_watch')).stamp
    await release('one')
    const first = await stamp()
    await stage('one', 'review')
    expect(await stamp()).toBe(first)
    await take('archive')
    await take('activate', { name: 'review' })
    expect(await stamp()).not.toBe(first)
  })
})
