import { describe, expect, test } from 'vitest'
import { actors } from '../../src/domain/access/index.js'
import { COMMANDS, MODULES } from '../../src/domain/workspace/catalog.js'
import { dump, refusalOf, testWorkspace } from '../support/workspace.js'

/** The people ana and ben, and the agents bot and aide. */
async function team() {
  const faults = []
  const owner = await testWorkspace({ onFault: (fault) => faults.push(fault) })
  await owner.call('actor_add', { name: 'ana', kind: 'person', email: 'ana@example.com' })
  await owner.call('actor_add', { name: 'ben', kind: 'person' })
  await owner.call('actor_add', { name: 'bot', kind: 'agent' })
  await owner.call('actor_add', { name: 'aide', kind: 'agent' })
  const [ana, ben, bot, aide] = ['ana', 'ben', 'bot', 'aide'].map((name) => owner.as(name))

  async function deactivate(actor, successor?) {
    const { consequences } = await owner.call('actor_deactivate', { actor, successor })
    expect((await owner.call('doctor')).problems).toEqual([])
    return Object.fromEntries(consequences.map(({ what, fate, count }) => [what, [fate, count]]))
  }
  return { owner, ana, ben, bot, aide, deactivate, faults }
}

const add = async (who, description, more = {}) =>
  (await who.call('creative_create_service', { description, ...more })).id
const detail = (who, id) => who.call('creative_detail', { id })
const share = (who, id, actor, level) => who.call('creative_share', { id, actor, level })
const edit = (who, id, changes) => who.call('creative_update_service', { id, ...changes })
const remove = (who, id) =>
  who.call('creative_batch_service', { operations: [{ action: 'delete', id }] })
const pending = async (who) => (await who.call('approval_list')).approvals.map(({ id }) => id)

async function parkEditOf(agent, ...ids) {
  const operations = ids.map((id) => ({ action: 'update', id, description: 'Edited' }))
  const refusal = await refusalOf(agent.call('creative_batch_service', { operations }))
  expect(refusal.code).toBe('approval_required')
  return refusal.details.approval_id
}

describe('what is handed over', () => {
  test('roots go to the successor, with all under them and in the trash', async () => {
    const { owner, ana, ben, deactivate } = await team()
    const root = await add(ana, 'Private plans')
    const child = await add(ana, 'Step', { parent_id: root })
    const deleted = await add(ana, 'Dropped')
    for (const id of [root, deleted]) await share(ana, id, 'everyone', 'no_access')
    await remove(ana, deleted)

    expect(await deactivate('ana', 'ben')).toEqual({
      roots: ['handed_over', 1],
      trash: ['handed_over', 1],
    })
    expect(await detail(ben, child)).toMatchObject({ owner: 'ben', created_by: 'ana' })
    expect((await refusalOf(detail(owner, root))).code).toBe('not_found')
    await ben.call('creative_undelete', { id: deleted })
    expect((await detail(ben, deleted)).owner).toBe('ben')

    const { system_topic_id } = await ben.call('whoami')
    expect(
      await ben.call('topic_messages', { topic_ids: system_topic_id, include_system: true }),
    ).toContain(`Handed to you: 1 root (#${root})`)
  })

  test('assignments move where the successor may read, and claims are released', async () => {
    const { owner, bot, deactivate } = await team()
    const ids = []
    for (const title of ['Open', 'Hidden', 'Claimed', 'Done']) ids.push(await add(owner, title))
    const [open, hidden, claimed, done] = ids
    for (const id of [open, hidden, done]) await edit(owner, id, { assignee: 'bot' })
    await edit(bot, claimed, { assignee: 'me' })
    await edit(bot, done, { progress: 1 })
    await share(owner, hidden, 'aide', 'no_access')

    expect(await deactivate('bot', 'aide')).toEqual({
      tasks: ['handed_over', 1],
      assignments: ['ended', 1],
      claims: ['ended', 1],
    })
    const assignees = () =>
      Promise.all(ids.map(async (id) => (await detail(owner, id)).assignee ?? null))
    expect(await assignees()).toEqual(['aide', null, null, 'bot'])

    await edit(owner, done, { reopen: true })
    expect(await assignees()).toEqual(['aide', null, null, null])
  })

  test('private agents go to the successor, and the inbox stays private', async () => {
    const { owner, ana, ben, deactivate } = await team()
    await owner.call('actor_update', { actor: 'ana', operator: true })
    await ana.call('actor_add', { name: 'diary', kind: 'agent', private: true })
    const note = await add(ana, 'Mine', { parent_id: (await ana.call('whoami')).inbox_id })

    expect(await deactivate('ana', 'ben')).toEqual({
      private_agents: ['handed_over', 1],
      inbox: ['kept', 1],
    })
    expect((await ben.call('actor_list')).actors.map(({ name }) => name)).toContain('diary')
    expect((await refusalOf(detail(ben, note))).code).toBe('not_found')
  })

  test('a long list names its start and counts the rest', async () => {
    const { owner, ana } = await team()
    for (let n = 0; n < 23; n++) await add(ana, `Root ${n}`)
    const { consequences, successor } = await owner.call('actor_deactivate', { actor: 'ana' })
    expect(successor).toBe('owner')
    expect(consequences[0].text).toMatch(/^23 roots \((#\d+, ){19}#\d+ and 3 more\)$/)
  })
})

describe('what ends', () => {
  test('tokens, sign-ins and links end, and a reactivation brings none back', async () => {
    const { owner, ana, deactivate } = await team()
    const { token } = await owner.call('token_create', { for: 'ana', scope: 'full' })
    const browser = await owner.call('sign_in', { secret: token })
    const { secret } = await owner.call('sign_in_link', { actor: 'ana' })
    const root = await add(ana, 'Plans')
    await share(ana, root, 'everyone', 'read')

    expect(await deactivate('ana')).toMatchObject({ tokens: ['ended', 1], sign_ins: ['ended', 2] })
    const back = await owner.call('actor_reactivate', { actor: 'ana' })
    expect(back).toMatchObject({
      access: 'write',
      warnings: [expect.stringContaining('new token')],
    })

    for (const attempt of [
      () => owner.call('token_check', { token }),
      () => owner.call('token_check', { token: browser.token, browser: true }),
      () => owner.call('sign_in', { secret }),
    ])
      expect((await refusalOf(attempt())).code).toBe('unauthenticated')
    expect((await refusalOf(edit(ana, root, { description: 'Mine' }))).code).toBe('forbidden')
  })

  test("an agent's turns, pins, schedules, session and approvals end, and the queue moves on", async () => {
    const { owner, bot, aide, deactivate } = await team()
    const [talk, drop] = [await add(owner, 'Talk'), await add(owner, 'Drop')]
    const approval = await parkEditOf(bot, talk)
    await bot.call('cron_create', { topic_id: talk, schedule: '0 9 * * 1', content: 'Weekly' })
    await bot.call('session_mark')
    await owner.call('topic_update', { topic_id: talk, primary_agent: 'bot' })
    await owner.call('message_post', { topic_id: talk, content: 'First' })
    await bot.call('task_next')
    await owner.call('message_post', { topic_id: talk, content: 'Second' })
    await owner.call('message_post', { topic_id: talk, content: '@aide third' })
    await owner.call('trigger_set', { creative_id: drop, agent: 'bot' })
    await add(owner, 'Dropped', { parent_id: drop })

    expect(await deactivate('bot')).toEqual({
      pins: ['ended', 2],
      drop_triggers: ['ended', 1],
      turns: ['ended', 3],
      cron_jobs: ['ended', 1],
      sessions: ['ended', 1],
      approvals: ['ended', 1],
    })
    expect((await owner.call('task_list')).tasks).toMatchObject([
      { agent: 'aide', status: 'ready' },
    ])
    expect((await aide.call('task_next')).topic_id).toBe(talk)
    expect(await owner.call('approval_status', { id: approval })).toMatchObject({
      status: 'stale',
      reason: 'bot was deactivated.',
    })
    expect((await dump(owner.store)).cron_jobs).toEqual([])
  })

  test('a Drop Trigger ends with the person in whose name it prompts', async () => {
    const { owner, ana, deactivate } = await team()
    const drop = await add(owner, 'Drop')
    await ana.call('trigger_set', { creative_id: drop, agent: 'bot' })

    expect(await deactivate('ana')).toEqual({ drop_triggers: ['ended', 1] })
    await add(owner, 'Dropped', { parent_id: drop })
    expect((await owner.call('task_list')).tasks).toEqual([])
  })

  const script = {
    path: 'scripts/ask.ts',
    content: "export default async (input, ctx) => ctx.ask('Go on?')",
  }

  test('runs, triggers and locks end, and a script runs again once it has a new author', async () => {
    const { owner, ana, ben, deactivate } = await team()
    const trigger = { path: 'triggers/hook.json', content: '{"on":"webhook","script":"ask"}' }
    await ana.call('apply', { files: [script, trigger] })
    await ana.call('lock', { name: 'ask' })
    const token = /\/hooks\/([\w-]+)/.exec(JSON.stringify(await owner.call('describe')))[1]
    const start = (who) => who.call('run', { script: 'ask', wait: '20s' })
    const runs = [await start(ana), await start(ben)]

    expect(await deactivate('ana')).toEqual({
      runs: ['ended', 2],
      locks: ['ended', 1],
      triggers: ['ended', 1],
      scripts: ['kept', 1],
    })
    for (const { run } of runs)
      expect(await owner.call('position', { run })).toMatchObject({ status: 'aborted' })
    expect((await refusalOf(owner.call('hook_fire', { token, body: '' }))).code).toBe('not_found')
    expect((await refusalOf(start(ben))).message).toContain('Its author, ana, is deactivated')

    expect((await ben.call('apply', { files: [script] })).changes).toMatchObject([
      { action: 'updated', version: 2 },
    ])
    expect((await start(ben)).status).toBe('waiting')
  })

  test('a run that is taken up for a deactivated actor is aborted, and not tried for ever', async () => {
    const { owner, ana, faults } = await team()
    await owner.call('apply', { files: [script] })
    const { run } = await ana.call('run', { script: 'ask', wait: '20s' })
    const { id } = (await ana.call('whoami')).actor
    await owner.store.write((tx) => actors.update(tx, [{ id, deactivated_at: 1 }]))

    const refusal = await refusalOf(owner.call('continue', { run, answer: 'yes' }))
    expect(refusal.message).toContain('ana is deactivated')
    expect(faults).toEqual([])
  })
})

describe('a deactivated actor', () => {
  test('can make no call', async () => {
    const { owner, ana, deactivate } = await team()
    await owner.call('actor_update', { actor: 'ana', operator: true })
    await deactivate('ana')

    const codes = {}
    for (const { name } of COMMANDS) codes[name] = (await refusalOf(ana.call(name))).code
    // The arguments are read first, so a command that needs some is refused for that.
    expect(new Set(Object.values(codes))).toEqual(new Set(['unauthenticated', 'invalid']))
    expect(codes).toMatchObject({ whoami: 'unauthenticated', skill_list: 'unauthenticated' })
    expect((await refusalOf(ana.call('Skill', { name: 'any' }))).code).toBe('unauthenticated')
    expect((await refusalOf(ana.backup(() => () => undefined))).code).toBe('unauthenticated')
  })

  test('is given nothing, woken by nothing, and keeps its name on what it wrote', async () => {
    const { owner, bot, deactivate } = await team()
    const id = await add(owner, 'Talk')
    await owner.call('actor_update', { actor: 'bot', always: true })
    await share(owner, id, 'bot', 'admin')
    await bot.call('message_post', { topic_id: id, content: 'Goodbye' })
    await deactivate('bot')

    for (const attempt of [
      () => edit(owner, id, { assignee: 'bot' }),
      () => share(owner, id, 'bot', 'read'),
      () => owner.call('message_post', { topic_id: id, content: 'Psst', to: 'bot' }),
      () => owner.call('topic_update', { topic_id: id, primary_agent: 'bot' }),
      () => owner.call('trigger_set', { creative_id: id, agent: 'bot' }),
      () => owner.call('token_create', { for: 'bot', scope: 'read' }),
      () => owner.call('actor_deactivate', { actor: 'aide', successor: 'bot' }),
    ])
      expect((await refusalOf(attempt())).message).toContain('bot is deactivated')

    const post = (content) => owner.call('message_post', { topic_id: id, content })
    expect((await post('Anyone?')).dispatched).toEqual([])
    expect(await post('@bot hello')).toMatchObject({
      dispatched: [],
      warnings: [expect.stringContaining('deactivated')],
    })
    expect(await owner.call('topic_messages', { topic_ids: id })).toMatch(/bot[^]*Goodbye/)

    await share(owner, id, 'bot', 'inherit')
    expect((await detail(owner, id)).shares).toEqual([])
  })

  test('is listed apart, and its name stays taken', async () => {
    const { owner, deactivate } = await team()
    await deactivate('bot')

    expect((await owner.call('actor_list')).actors.map(({ name }) => name)).not.toContain('bot')
    expect((await owner.call('actor_list', { deactivated: true })).actors).toMatchObject([
      { name: 'bot', deactivated_at: expect.any(String) },
    ])
    const refusal = await refusalOf(owner.call('actor_add', { name: 'Bot', kind: 'agent' }))
    expect(refusal.message).toContain('reactivate')
  })
})

describe('the command', () => {
  test('a dry run says the same, and changes nothing', async () => {
    const { owner, ana } = await team()
    await add(ana, 'Plans')
    await owner.call('token_create', { for: 'ana', scope: 'full' })
    const before = await dump(owner.store)

    const args = { actor: 'ana', successor: 'ben' }
    const rehearsed = await owner.call('actor_deactivate', { ...args, dry_run: true })
    expect(await dump(owner.store)).toEqual(before)
    expect(await owner.call('actor_deactivate', args)).toEqual({ ...rehearsed, dry_run: false })
  })

  test.each([
    ['ana', 'actor_deactivate', { actor: 'owner' }, "the workspace's owner"],
    ['ana', 'actor_deactivate', { actor: 'ana', successor: 'ben' }, 'Ask another operator'],
    ['ben', 'actor_deactivate', { actor: 'bot' }, 'Only an operator'],
    ['ana', 'actor_deactivate', { actor: 'ben', successor: 'ben' }, 'their own successor'],
    ['ana', 'actor_deactivate', { actor: 'ben', successor: 'bot' }, 'Name a person'],
    ['ana', 'actor_deactivate', { actor: 'ben', successor: 'zed' }, 'no person or agent'],
    ['ana', 'actor_deactivate', { actor: 'aide' }, 'deactivated already'],
    ['ana', 'actor_reactivate', { actor: 'bot' }, 'active already'],
    ['ben', 'actor_reactivate', { actor: 'aide' }, 'Only an operator'],
  ])('%s is refused %s %o', async (caller, name, args, message) => {
    const { owner, deactivate } = await team()
    await owner.call('actor_update', { actor: 'ana', operator: true })
    await deactivate('aide')
    const before = await dump(owner.store)

    expect((await refusalOf(owner.as(caller).call(name, args))).message).toContain(message)
    expect(await dump(owner.store)).toEqual(before)
  })

  test('every module that keeps who holds something has a share in it', () => {
    const holds = /^(owner_id|assignee_id|(primary_)?agent_id|starter_id|locked_by)$/
    const without = MODULES.filter(
      (module) =>
        !('deactivate' in module) &&
        module.tables.some(({ schema }) =>
          Object.keys(schema.columns).some((name) => holds.test(name)),
        ),
    )
    // The owner of a skill's version is its author, and has no rights in it.
    expect(without.map(({ name }) => name)).toEqual(['skills'])
  })
})

describe('an approval always has someone to decide it', () => {
  test('no access warns of the roots that remain, whose approvals go to the operators', async () => {
    const { owner, ana, ben, bot } = await team()
    const id = await parkEditOf(bot, await add(ana, 'Plans'))
    expect(await pending(owner)).toEqual([])

    const shutOut = (actor) => owner.call('actor_update', { actor, access: 'no_access' })
    expect(await shutOut('ana')).toMatchObject({
      warnings: [expect.stringContaining('ana still owns 1 root')],
      next: [{ tool: 'actor_deactivate' }],
    })
    expect([await pending(owner), await pending(ana), await pending(ben)]).toEqual([[id], [id], []])
    expect((await owner.call('approval_approve', { id })).status).toBe('approved')
    expect(await shutOut('ben')).not.toHaveProperty('warnings')
  })

  test('the successor decides what waited for the leaver', async () => {
    const { ana, ben, bot, deactivate } = await team()
    const id = await parkEditOf(bot, await add(ana, 'Plans'))
    await deactivate('ana', 'ben')
    expect((await ben.call('approval_approve', { id })).status).toBe('approved')
  })

  test('operators get one whose only decider has lost a share', async () => {
    const { owner, ana, ben, bot } = await team()
    const [hers, his] = [await add(ana, 'Hers'), await add(ben, 'His')]
    await share(ben, his, 'ana', 'admin')
    const id = await parkEditOf(bot, hers, his)
    expect(await pending(owner)).toEqual([])

    await share(ben, his, 'ana', 'inherit')
    expect([await pending(owner), await pending(ana)]).toEqual([[id], []])
    expect((await owner.call('approval_reject', { id })).status).toBe('rejected')
  })
})

test.each(['', 'none'])('the email %j clears it, and frees it for another', async (email) => {
  const { owner } = await team()
  expect((await owner.call('actor_update', { actor: 'ana', email })).email).toBeNull()
  await owner.call('actor_update', { actor: 'ben', email: 'ana@example.com' })
  expect((await owner.as('ana@example.com').call('whoami')).actor.name).toBe('ben')
})
