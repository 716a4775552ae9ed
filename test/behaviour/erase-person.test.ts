import { readFileSync } from 'node:fs'
import { describe, expect, onTestFinished, test } from 'vitest'
import {
  column,
  defineEvents,
  defineModule,
  defineTable,
  openWorkspace,
} from '../../src/composition/index.js'
import { Mirror } from '../support/mirror.js'
import { isMarked, MARK, MARKED_IMAGE, purgeTeam } from '../support/purge-team.js'
import { jsonFile, script, whenRun } from '../support/scripts.js'
import { beads } from '../support/tracker-files.js'
import { dump, refusalOf, testWorkspace } from '../support/workspace.js'

const CREATE = 'creative_create_service'
const UPDATE = 'creative_update_service'
const BATCH = 'creative_batch_service'

const ANA = { name: 'ana', kind: 'person', email: 'ana@example.com' }

async function expectNoMarker({ workspace, file, marked }) {
  expect(await marked()).toEqual([])
  expect((await workspace.call('doctor')).problems).toEqual([])

  let backup = ''
  await workspace.backup(() => (piece) => void (backup += piece))
  expect(backup).toContain('erased-')
  expect(isMarked(backup)).toBe(false)

  await workspace.close()
  if (file) expect(isMarked(readFileSync(file))).toBe(false)
}

/** For each table whose rows a host can read: the subject of its events, and the column with their id. */
const TOLD_AS = {
  actors: ['actor', 'id'],
  creatives: ['creative', 'id'],
  descriptions: ['creative', 'id'],
  creative_events: ['creative', 'creative_id'],
  topics: ['topic', 'id'],
  messages: ['message', 'id'],
  approvals: ['approval', 'id'],
  parked_calls: ['approval', 'id'],
  approval_results: ['approval', 'id'],
  approval_changes: ['approval', 'approval_id'],
  tasks: ['task', 'id'],
  cron_jobs: ['cron', 'id'],
  drop_triggers: ['drop_trigger', 'id'],
  skill_versions: ['skill_version', 'id'],
  entity_versions: ['entity', 'entity_id'],
  files: ['file', 'id'],
  runs: ['run', 'id'],
  run_documents: ['run', 'id'],
  run_steps: ['run', 'run_id'],
}

/** Erases, and checks that events name all that held the marker, so that a mirror loses it too. */
async function eraseInSight({ workspace, rows }, args, options = {}) {
  const mirror = new Mirror(workspace)
  await mirror.catchUp()
  // An actor's new name is an event of the actor alone.
  const mirrored = () =>
    JSON.stringify(mirror.things, (key, value) => {
      if (['author', 'assignee'].includes(key)) return undefined
      return value instanceof Map ? [...value] : value
    })
  expect(isMarked(mirrored())).toBe(true)

  const before = await rows()
  const held = Object.entries(TOLD_AS).flatMap(([table, [subject, column]]) =>
    before[table]
      .filter((row) => isMarked(JSON.stringify(row)))
      .map((row) => `${subject} ${row[column]}`),
  )

  const answer = await workspace.call('actor_erase', args, options)
  const { events } = await workspace.call('event_list', { after: mirror.after })
  // From the log itself, which also has what is private to others.
  const told = (await rows()).event_log
    .filter(({ id }) => id > mirror.after)
    .flatMap(({ type, ids }) => JSON.parse(ids).map((id) => `${type.split('.')[0]} ${id}`))
  expect(held.filter((thing) => !told.includes(thing))).toEqual([])
  expect(events).toContainEqual(
    expect.objectContaining({
      type: 'actor.updated',
      ids: [answer.id],
      fields: expect.arrayContaining(['erased', 'name']),
    }),
  )

  await mirror.catchUp()
  expect(isMarked(mirrored())).toBe(false)
  const fresh = new Mirror(workspace)
  await fresh.catchUp()
  expect(mirror.things.approval).toEqual(fresh.things.approval)

  const log = await workspace.call('event_list', { after: 0, limit: 1000 })
  expect(isMarked(JSON.stringify(log))).toBe(false)
  return answer
}

/** A workspace in which `ana` and `ben` work, and `leave` deactivates and erases her. */
async function pair(options = {}, details = {}) {
  const owner = await testWorkspace(options)
  const { id, inbox_id } = await owner.call('actor_add', { ...ANA, ...details })
  await owner.call('actor_add', { name: 'ben', kind: 'person' })
  const { id: topic_id } = await owner.call(CREATE, { description: 'Plan' })
  return {
    owner,
    id,
    inbox_id,
    topic_id,
    ana: owner.as(id),
    ben: owner.as('ben'),
    texts: async () => (await dump(owner.store)).messages.map(({ head }) => head),
    leave: async (args = {}) => {
      await owner.call('actor_deactivate', { actor: id })
      return owner.call('actor_erase', { actor: id, ...args })
    },
  }
}

describe.each(['memory', 'SQLite'])('on %s', (kind) => {
  test('all that a person went by is in no table, backup, file or mirror', async () => {
    const team = await purgeTeam(kind)
    const { workspace, call, bot, create, post, park, viaRun } = team
    const name = `${MARK}na`
    const identity = {
      name,
      email: `a@${MARK}.example`,
      display_name: `Ana ${MARK}son`,
      external_id: `sso|${MARK}-1`,
    }
    const added = { ...identity, kind: 'person', operator: true, access: 'admin' }
    const { id, inbox_id } = await workspace.call('actor_add', added, { once: 'add' })
    const ana = (command, args) => workspace.as(id).call(command, args)

    // What pleach says of her: notices, reasons, previews and journals.
    await ana(UPDATE, { id: inbox_id, description: `${name}'s inbox` })
    const [taken, hers, top] = [await create('Taken'), await create('Hers'), await create('Top')]
    await bot(UPDATE, { id: taken, assignee: 'me' })
    await ana('creative_complete', { ids: [taken] })
    await ana(UPDATE, { id: hers, assignee: 'me' })
    await park(BATCH, { operations: [{ action: 'delete', id: hers }] })
    const operations = [{ action: 'update', id: top, assignee: name }]
    await ana('approval_approve', { id: await park(BATCH, { operations, once: 'give' }) })
    const pending = await park(BATCH, { operations: [{ ...operations[0], priority: 1 }] })
    await post(top, '@bot Go')
    await ana('task_cancel', { topic_id: top })
    await ana('trigger_set', { creative_id: top, agent: 'bot', prompt: 'Sort it' })
    await create('Dropped', { parent_id: top })
    await bot('SkillDraft', { name: 'tea', description: 'Brew', body: `Mail ${identity.email}` })
    await ana('skill_reject', { name: 'tea', reason: 'No' })
    await call('token_create', { for: name, scope: 'full' })
    await ana(CREATE, { description: 'Mine', once: `${name}-1` })
    await viaRun('actor_list')
    await viaRun('activity_list')
    await viaRun('creative_history', { id: taken }, true)
    for (const [verb, args] of [['continue', { answer: 'Yes' }], ['abort']]) {
      const { run } = await call('run', { script: 'ask', input: { content: 'Well?' } })
      await whenRun(workspace, run, 'waiting')
      await ana(verb, { run, ...args })
      await whenRun(workspace, run, args ? 'succeeded' : 'aborted')
    }

    // What she and others wrote of her.
    await ana('message_post', { topic_id: top, content: `Regards, ${identity.display_name}` })
    await post(top, `${'Long. '.repeat(900)} @${name.toUpperCase()}, or <${identity.email}>`)
    await call('topic_create', { creative_id: top, name: `For @${name}` })
    await call('cron_create', { topic_id: top, schedule: '0 9 1 1 *', content: `@${name} up` })
    const profile = await create(`Ask @${name}`, {
      tags: [identity.email],
      external_id: `user:${identity.external_id}`,
      fields: { [identity.email]: { login: identity.external_id } },
      once: 'profile',
    })
    await call(UPDATE, { id: profile, description: 'Asked', hold: `Until @${name} is back` })
    await team.trash(await create(`Deleted, for @${name}`))
    await call('actor_add', { name: 'heir', kind: 'person' })
    await call('actor_deactivate', { actor: id, successor: 'heir' })

    const answer = await eraseInSight(team, { actor: name }, { once: 'erase' })
    expect(answer).toMatchObject({ name: `erased-${id}`, message_count: 0, still_named: 0 })
    expect((await call('approval_status', { id: pending })).status).toBe('stale')
    expect((await call('creative_history', { id: taken })).history[0].actor).toBe(answer.name)
    await expectNoMarker(team)
  }, 120_000)

  test('with writings, so is all that they wrote', async () => {
    const team = await purgeTeam(kind)
    const { workspace, call, bot, create, post, park, viaRun } = team
    const { id, inbox_id } = await call('actor_add', { ...ANA, operator: true, access: 'admin' })
    const ana = (command, args) => workspace.as(id).call(command, args)
    const text = (what) => `${MARK} ${what}`

    const shared = await create('Shared', { tags: 'ours', fields: { size: 1 } })
    const { id: hers } = await ana(CREATE, {
      description: `${text('title')}\n\n${text('body')}`,
      parent_id: shared,
      tags: `${MARK}1`,
      fields: { [MARK]: 1 },
    })
    await viaRun('creative_export', { id: shared })
    await ana(UPDATE, { id: hers, description: text('second'), hold: text('hold') })
    await ana(UPDATE, { id: shared, description: text('edit'), add_tags: `${MARK}2` })
    await ana(UPDATE, { id: shared, fields: { about: text('field') } })
    await ana(UPDATE, { id: inbox_id, description: text('inbox') })
    await ana(CREATE, { description: text('note'), parent_id: inbox_id, note: true })
    await ana('tracker_import', {
      parent_id: shared,
      files: beads({ id: 'b-1', title: text('b') }),
    })
    await team.trash((await ana(CREATE, { description: text('gone'), parent_id: shared })).id)
    const under = await create('Under hers', { parent_id: hers })
    await call('creative_create_service', { origin_id: hers, once: 'link' })
    await viaRun('creative_retrieval_service', { id: shared })
    await viaRun('creative_history', { id: hers })

    const tray = await create('Tray')
    await call('trigger_set', { creative_id: tray, agent: 'bot', prompt: 'Sort it' })
    await ana(CREATE, { description: text('dropped'), parent_id: tray })
    await call('approval_approve', {
      id: await park('creative_import_service', { markdown: '- One', parent_id: hers }),
    })
    const refused = await park(BATCH, { operations: [{ action: 'delete', id: tray }] })
    await ana('approval_reject', { id: refused, reason: text('reason') })

    const { id: topic_id } = await ana('topic_create', { creative_id: tray, name: text('topic') })
    await team.triggers({ on: 'message', contains: 'heard' }, 'echo')
    const said = { topic_id, content: text('heard ').repeat(500), images: [MARKED_IMAGE] }
    const { id: first } = await ana('message_post', said)
    const reply = await post(topic_id, 'A reply')
    await ana('message_post', { topic_id, content: text('private'), to: 'owner' })
    await ana('image_upload', { topic_id, ...MARKED_IMAGE })
    await call('topic_branch', { source_topic_id: topic_id, comment_ids: [first, reply] })
    await viaRun('topic_list', { topic_ids: [topic_id] })
    await viaRun('activity_list')

    await ana('SkillDraft', { name: 'tea', description: text('skill'), body: text('steps') })
    await bot('SkillDraft', { name: 'soup', description: 'Cook soup', body: 'Stir.' })
    await ana('skill_reject', { name: 'soup', reason: text('why not') })
    await workspace.call('apply', { files: [jsonFile('stores/out', { description: 'Out' })] })
    await ana('file_write', { store: 'out', name: MARK, data: MARKED_IMAGE.data, last: true })
    for (const name of ['mine', 'ours'])
      await ana('apply', { files: [script(name, `return '${MARK}'`)] })
    await workspace.call('apply', { files: [script('ours', 'return 2')] })
    await ana('run', { script: 'echo', input: { a: text('input') }, wait: '40s' })
    const { run } = await call('run', { script: 'ask', input: { content: 'Well?' } })
    await whenRun(workspace, run, 'waiting')
    await ana('continue', { run, answer: text('answer') })
    await whenRun(workspace, run, 'succeeded')

    await call('actor_deactivate', { actor: id })
    await eraseInSight(team, { actor: id, writings: true })

    const detail = (one) => call('creative_detail', { id: one })
    expect(await detail(shared)).toMatchObject({
      description: 'Shared',
      tags: ['ours'],
      fields: { size: 1 },
    })
    expect(await detail(hers)).toMatchObject({ description: '[erased]', hold: '[erased]' })
    expect(await detail(under)).toMatchObject({ description: 'Under hers', parent_id: hers })
    expect(await call('topic_messages', { topic_ids: [topic_id] })).toContain('A reply')
    expect((await team.rows()).creatives.find((row) => row.id === inbox_id).title).toBe('Inbox')
    await expectNoMarker(team)
  }, 120_000)
})

test('in the text of others, mentions and addresses go, and a bare name is counted', async () => {
  const { owner, ben, topic_id, id, texts, leave } = await pair()
  for (const name of ['ana maria', 'ana-bot'])
    await owner.call('actor_add', { name, kind: 'agent' })
  const untouched = '@ana maria, @ana-bot, @anabel, a banana, diana@example.com, ana@example.com.au'
  for (const content of ['@Ana: mail ANA@example.com.', 'Ask Ana Silva', untouched])
    await ben.call('message_post', { topic_id, content })

  const name = `erased-${id}`
  expect(await leave()).toMatchObject({
    still_named: 1,
    warnings: [expect.stringContaining('aliases')],
  })
  expect(await texts()).toEqual([`@${name}: mail ${name}.`, 'Ask Ana Silva', untouched])

  await owner.call('actor_erase', { actor: name, aliases: 'Ana Silva, Ana' })
  expect((await texts()).slice(1)).toEqual([`Ask ${name}`, untouched])
})

test('a name that is a word, or a short external id, spoils no other text', async () => {
  const { ana, ben, topic_id, texts, leave } = await pair({}, { name: 'Had', external_id: 4 })
  await ben.call(UPDATE, { id: topic_id, assignee: 'me' })
  await ben.call('message_post', { topic_id, content: 'I had 4 of them' })
  await ana.call('creative_complete', { ids: [topic_id] })

  const { name } = await leave()
  expect(await texts()).toEqual([
    'I had 4 of them',
    `${name} completed Creative ${topic_id}, which you had.`,
  ])
})

test('their versions give way to those before, and a later edit by another stays', async () => {
  const { owner, ana, ben, leave } = await pair()
  const { id } = await ana.call(CREATE, { description: 'First by her' })
  const edits = [
    [ben, 'By him'],
    [ana, 'Again by her'],
    [ben, 'Last by him'],
  ]
  for (const [who, description] of edits) await who.call(UPDATE, { id, description })
  await ben.call('creative_revert', { id, version: 3 })
  await leave({ writings: true })

  const versions = []
  for (const version of [1, 2, 3, 4, 6])
    versions.push((await owner.call('creative_version', { id, version })).description)
  expect(versions).toEqual(['[erased]', 'By him', 'By him', 'Last by him', 'Last by him'])

  const stale = ben.call(UPDATE, { id, description: 'Again by her, and more', if_version: 5 })
  expect((await refusalOf(stale)).code).toBe('conflict')
})

test('a dry run gives the real answer and changes nothing', async () => {
  const { owner, ana, id, topic_id } = await pair()
  await ana.call('message_post', { topic_id, content: 'Hello' })
  await owner.call('actor_deactivate', { actor: id })

  const before = await dump(owner.store)
  const dry = await owner.call('actor_erase', { actor: id, writings: true, dry_run: true })
  expect(await dump(owner.store)).toEqual(before)
  expect(await owner.call('actor_erase', { actor: id, writings: true })).toEqual({
    ...dry,
    dry_run: false,
    message_count: 1,
  })
})

test('only an operator erases, and only a deactivated person', async () => {
  const { owner, ben, id } = await pair()
  await owner.call('actor_add', { name: 'bot', kind: 'agent', access: 'admin' })
  const refused = async (caller, args, options) =>
    (await refusalOf(caller.call('actor_erase', args, options))).message

  expect(await refused(owner, { actor: 'ana' })).toMatch(/is active/)
  await owner.call('actor_deactivate', { actor: id })
  const before = await dump(owner.store)

  expect(await refused(owner, { actor: 'owner' })).toMatch(/workspace's owner/)
  expect(await refused(owner, { actor: 'bot' })).toMatch(/only a person/)
  expect(await refused(owner, { actor: id, aliases: 'Ben' })).toMatch(/Another actor/)
  expect(await refused(owner, { actor: id, aliases: '12' })).toMatch(/any number/)
  expect(await refused(ben, { actor: id })).toMatch(/operator/)
  expect(await refused(owner.as('bot'), { actor: id })).toMatch(/person/)
  expect(await refused(owner, { actor: id }, { asTool: true })).toMatch(/person/)
  expect(await dump(owner.store)).toEqual(before)
})

test('they cannot come back, and all that they went by is free again', async () => {
  const { owner, ana, id, topic_id, texts, leave } = await pair({}, { external_id: 'u1' })
  await owner.call('actor_add', { name: `erased-${id}`, kind: 'person' })
  await ana.call('message_post', { topic_id, content: 'Hello' })
  const { name } = await leave()
  expect(name).toBe(`erased-${id}-2`)

  for (const command of ['actor_reactivate', 'actor_update'])
    expect((await refusalOf(owner.call(command, { actor: id }))).message).toMatch(/was erased/)
  expect((await owner.call('actor_list', { deactivated: true })).actors).toMatchObject([
    { name, erased: true, email: null },
  ])

  await owner.call('actor_add', { ...ANA, external_id: 'u1' })
  await owner.call('message_post', { topic_id, content: 'Welcome, @ana' })
  const before = await dump(owner.store)
  expect((await owner.call('actor_erase', { actor: id })).also).toEqual({})
  expect(await dump(owner.store)).toEqual(before)

  await owner.call('actor_erase', { actor: id, writings: true })
  expect(await texts()).toEqual(['Welcome, @ana'])
})

test("a host's module takes part through its purge hook, and is never passed over", async () => {
  const remarks = defineTable('remarks', { columns: { by: column.integer, text: column.text } })
  const module = defineModule({
    name: 'remarks',
    tables: [remarks],
    events: [defineEvents(remarks, { subject: 'remark' })],
    async purge({ tx }, { person }) {
      if (!person) return
      const all = await remarks.find(tx, { index: 'id' })
      const own = all.filter((row) => person.writings && row.by === person.id)
      await remarks.update(
        tx,
        all.map(({ id, by, text }) => ({ id, text: person.scrub(text, by) })),
      )
      await remarks.delete(tx, own)
      return { remarks: own.length }
    },
  })
  const { owner, id } = await pair({ modules: [module] })
  const rows = [
    { by: id, text: 'Mine' },
    { by: 1, text: 'Thanks, @ana' },
  ]
  await owner.store.write((tx) => remarks.insert(tx, rows))

  const lacking = await openWorkspace({ store: owner.store })
  onTestFinished(() => lacking.close())
  await lacking.call('actor_deactivate', { actor: id })
  expect((await refusalOf(lacking.call('actor_erase', { actor: id }))).message).toMatch(
    /Nothing was erased. Call actor_erase from a program that has the module/,
  )

  const { next_after: after } = await owner.call('event_list')
  expect((await owner.call('actor_erase', { actor: id, writings: true })).also).toEqual({
    remarks: 1,
  })
  const { events } = await owner.call('event_list', { after })
  expect(events.filter(({ type }) => type.startsWith('remark.'))).toMatchObject([
    { type: 'remark.updated', ids: [2], fields: ['text'] },
    { type: 'remark.deleted', ids: [1] },
  ])
  expect(await owner.store.read((tx) => remarks.find(tx, { index: 'id' }))).toMatchObject([
    { text: `Thanks, @erased-${id}` },
  ])
})

test("a host's hooks are told of a dry run", async () => {
  const told = []
  const hook = async ({ rehearsal = false }) => void told.push(rehearsal)
  const deactivate = async (scope) => (await hook(scope)) ?? []
  const { owner, id } = await pair({ modules: [{ name: 'files', purge: hook, deactivate }] })

  for (const name of ['actor_deactivate', 'actor_erase'])
    for (const dry_run of [true, false]) await owner.call(name, { actor: id, dry_run })
  expect(told).toEqual([true, false, true, false])
})

test('a field goes only if they were the last to change it', async () => {
  const { owner, ana, leave } = await pair()
  const { id } = await owner.call(CREATE, { description: 'Bill', fields: { size: 3 } })
  await ana.call(UPDATE, { id, fields: { paid: true, remark: 'Late again' } })
  for (const paid of [false, true]) await owner.call(UPDATE, { id, fields: { paid } })

  await leave({ writings: true })
  expect((await owner.call('creative_detail', { id })).fields).toEqual({ size: 3, paid: true })
  expect(JSON.stringify(await dump(owner.store))).not.toContain('Late again')
})
