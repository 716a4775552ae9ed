import { describe, expect, it } from 'vitest'
import { skillFolders } from '../../src/entry-points/filesystem.js'
import { jsonFile, script, scriptWorkspace, whenRun } from '../support/scripts.js'
import { dump, refusalOf, tempFolder } from '../support/workspace.js'

const MINUTE = 60_000
const keysOf = async (by, args = {}) =>
  (await by.call('attention_list', args)).items.map(({ key }) => key)

async function team(options = {}) {
  let skipped = 0
  const start = Date.now()
  const clock = {
    now: () => Date.parse('2026-01-01T00:00:00Z') + Date.now() - start + skipped,
    sleep: (ms) => new Promise((resolve) => setTimeout(resolve, Math.min(ms, 20))),
  }
  const t = await scriptWorkspace({ clock, ...options })
  const { owner } = t
  await owner.call('actor_add', { name: 'ana', kind: 'person', access: 'write' })
  await owner.call('actor_add', { name: 'guest', kind: 'person', access: 'no_access' })
  const { id } = await owner.call('creative_create_service', { description: 'Plan' })
  return {
    ...t,
    id,
    ana: owner.as('ana'),
    guest: owner.as('guest'),
    skip: (ms) => void (skipped += ms),
    ask: (by, more = {}) => by.call('message_post', { topic_id: id, content: '@bot go', ...more }),
    async answer(outcome) {
      const { task_id } = await t.bot.call('task_next')
      await t.bot.call('task_finish', { task_id, ...outcome })
    },
    async trigger(on, body) {
      await owner.call('apply', {
        files: [script('job', body), jsonFile('triggers/t', { script: 'job', ...on })],
      })
      const token = /\/hooks\/([\w-]+)/.exec(JSON.stringify(await owner.call('describe')))?.[1]
      return () => owner.call('hook_fire', { token, body: '{}' })
    },
  }
}

const park = (t, n) =>
  refusalOf(t.bot.call('creative_import_service', { markdown: `- Task ${n}`, parent_id: t.id }))

describe('the list of what waits', () => {
  it('has each decision for those who may make it, and for nobody else', async () => {
    const network = { send: async () => ({ failure: 'no answer in time', maybeSent: true }) }
    const t = await team({ network })
    const headers = { Authorization: 'Bearer {credential}' }
    await t.owner.call('apply', {
      files: [
        jsonFile('connections/far', { base_url: 'https://far.test' }),
        jsonFile('connections/shop', { base_url: 'https://shop.test', headers, credential: '' }),
      ],
    })
    await park(t, 1)
    await t.run(`await ctx.ask('Ship it?', { topic_id: ${t.id} })`)
    await t.run("await ctx.http('far', '/', { method: 'POST' })")
    await t.run("await ctx.log('in')", { debug: true })
    await t.bot.call(
      'SkillDraft',
      { name: 'tea', description: 'Brew tea', body: 'Boil.' },
      { remote: true },
    )

    const kindsOf = async (by) => (await by.call('attention_list')).items.map(({ kind }) => kind)
    expect(await kindsOf(t.owner)).toEqual([
      'approval',
      'question',
      'skill_version',
      'lost_write',
      'paused_run',
      'connection',
    ])
    expect(await kindsOf(t.ana)).toEqual(['question', 'skill_version'])
    for (const other of [t.guest, t.bot])
      expect(await other.call('attention_list')).toEqual({ count: 0, kinds: [], items: [] })
    expect(await t.owner.call('brief')).toMatch(
      /Writes that may not have arrived: 1[^]*attention_list/,
    )

    const before = await dump(t.owner.store)
    for (const bad of [{ keys: 'question:1' }, { keys: 'nonsense' }, { kind: 'nonsense' }, {}])
      expect((await refusalOf(t.owner.call('attention_dismiss', bad))).code).toBe('invalid')
    expect(await dump(t.owner.store)).toEqual(before)

    for (const run of [1, 2, 3]) await t.owner.call('abort', { run })
    expect(await kindsOf(t.owner)).toEqual(['approval', 'skill_version', 'connection'])
  })

  it('names a quarantined draft, and quotes none of it', async () => {
    const t = await team({ skills: skillFolders({ project: tempFolder(), home: tempFolder() }) })
    await t.bot.call('SkillDraft', { name: 'tea', description: 'Brew oolong', body: 'Boil.' })
    const list = await t.owner.call('attention_list')
    expect(list.items).toMatchObject([
      { kind: 'skill_draft', title: expect.stringContaining('tea') },
    ])
    expect(JSON.stringify(list)).not.toContain('oolong')
  })

  it('pages through every item once, and says where it stops counting', async () => {
    const t = await team()
    for (let n = 0; n < 103; n++) await park(t, n)
    await t.ask(t.owner)
    await t.answer({ error: 'No' })

    const keys = []
    for (let args = { limit: 40 }; args;) {
      const { count, kinds, items, next } = await t.owner.call('attention_list', args)
      expect([count, kinds.find(({ kind }) => kind === 'approval').more]).toEqual([101, true])
      keys.push(...items.map(({ key }) => key))
      args = next?.[0].arguments
    }
    expect([keys.length, new Set(keys).size]).toEqual([104, 104])
  })

  it("shows a run that acts for two actors nothing of either's", async () => {
    const t = await team()
    await park(t, 1)
    const { result } = await t.run("return ctx.call('brief', { format: 'json' })", {
      author: t.bot,
    })
    expect(result.waiting).toEqual([])
  })
})

describe('a failed run', () => {
  it('is a notice unless its starter was looking on', async () => {
    const t = await team()
    await refusalOf(t.run("throw new Error('Seen')"))
    await t.run("throw new Error('Unseen')", { wait: undefined, 'no-wait': true })
    await whenRun(t.owner, 2, 'failed')
    expect((await t.owner.call('attention_list')).items).toMatchObject([
      { key: 'failed_run:2', detail: 'Error: Unseen', dismissible: true },
    ])
  })

  it("of a webhook stays until it is dismissed or retried, whatever the hook's later runs do", async () => {
    const t = await team()
    const fire = await t.trigger({ on: 'webhook' }, "throw new Error('Broken')")
    for (const run of [1, 2, 3]) await fire().then(() => whenRun(t.owner, run, 'failed'))
    await t.owner.call('apply', { files: [script('job', 'return 1')] })
    await fire().then(() => whenRun(t.owner, 4, 'succeeded'))

    const dismiss = async (by, args) => (await by.call('attention_dismiss', args)).dismissed
    expect(await dismiss(t.ana, { keys: 'failed_run:1' })).toBe(0)
    expect(await dismiss(t.owner, { keys: 'failed_run:1' })).toBe(1)
    expect(await dismiss(t.owner, { keys: 'failed_run:1' })).toBe(0)
    await t.owner.call('run_retry', { run: 2, version: 2, wait: 40 })
    expect(await keysOf(t.owner)).toEqual(['failed_run:3'])
    expect(await dismiss(t.owner, { kind: 'failed_run' })).toBe(1)
    expect(await keysOf(t.owner)).toEqual([])
  })

  it('of a schedule is overtaken by its next run', async () => {
    const t = await team()
    await t.trigger({ on: 'cron', schedule: '0 * * * *' }, "throw new Error('Broken')")
    const nextHour = async (run, status) => {
      t.skip(60 * MINUTE)
      await t.owner.tick()
      await whenRun(t.owner, run, status)
      return keysOf(t.owner)
    }
    expect(await nextHour(1, 'failed')).toEqual(['failed_run:1'])
    expect(await nextHour(2, 'failed')).toEqual(['failed_run:2'])
    await t.owner.call('apply', { files: [script('job', 'return 1')] })
    expect(await nextHour(3, 'succeeded')).toEqual([])
  })
})

describe('a turn', () => {
  it('that failed is told to whoever asked, until the agent answers them there', async () => {
    const t = await team()
    await t.ask(t.ana, { to: 'bot' })
    await t.answer({ error: 'Out of credit' })
    expect((await t.ana.call('attention_list')).items).toMatchObject([
      { key: 'failed_turn:1', detail: 'Out of credit', about: { topic_id: t.id } },
    ])
    expect(await keysOf(t.owner)).toEqual([])

    await t.ask(t.owner)
    await t.answer({ reply: 'Done' })
    expect(await keysOf(t.ana)).toEqual(['failed_turn:1'])
    await t.ask(t.ana)
    await t.answer({ reply: 'Done' })
    expect(await keysOf(t.ana)).toEqual([])
  })

  it('that failed for another agent is told to the operators', async () => {
    const t = await team()
    await t.owner.call('actor_add', { name: 'peer', kind: 'agent' })
    await t.ask(t.owner.as('peer'))
    await t.answer({ error: 'No' })
    expect([await keysOf(t.owner), await keysOf(t.ana)]).toEqual([['failed_turn:1'], []])
    await t.owner.call('attention_dismiss', { keys: 'failed_turn:1' })
    expect(await keysOf(t.owner)).toEqual([])
  })

  it('that nobody takes shows after a minute, unless its agent is only busy', async () => {
    const t = await team()
    const other = await t.owner.call('topic_create', { creative_id: t.id, name: 'Other' })
    await t.ask(t.owner)
    await t.ask(t.ana, { topic_id: other.id })
    expect(await keysOf(t.owner)).toEqual([])

    t.skip(2 * MINUTE)
    expect(await keysOf(t.owner)).toEqual(['untaken_turn:1', 'untaken_turn:2'])
    expect([await keysOf(t.ana), await keysOf(t.guest)]).toEqual([['untaken_turn:2'], []])
    await t.bot.call('task_next')
    expect(await keysOf(t.owner)).toEqual([])
  })
})
