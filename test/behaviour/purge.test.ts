import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { isMarked, MARK, MARKED_IMAGE, purgeTeam } from '../support/purge-team.js'
import {
  isListed,
  KEPT_COPIES,
  NOT_PROSE,
  OUT_OF_REACH,
  textArguments,
} from '../support/purge-texts.js'
import { script, whenRun } from '../support/scripts.js'
import { beads } from '../support/tracker-files.js'
import { refusalOf } from '../support/workspace.js'

const text = (what) => `${MARK} ${what}`
const LONG = text('crossing ').repeat(400)

const settled = ({ rows }) =>
  expect
    .poll(async () => (await rows()).runs.filter((run) => run.status === 'running'), {
      timeout: 60_000,
    })
    .toEqual([])

async function expectNoMarker(team) {
  const { workspace, file } = team
  expect(await team.marked()).toEqual([])
  expect((await workspace.call('doctor')).problems).toEqual([])
  for (const { id } of (await team.rows()).runs) await workspace.call('history', { run: id })

  let backup = ''
  await workspace.backup(() => (piece) => void (backup += piece))
  expect(backup).toContain('run_documents')
  expect(isMarked(backup)).toBe(false)

  await workspace.close()
  if (file) expect(isMarked(readFileSync(file))).toBe(false)
}

/** An attempt that is sent back, and stopped in its second round. */
async function plantAttempt({ call, bot, create, viaRun }) {
  const id = await create(text('attempted'))
  const commit = 'c'.repeat(40)
  const policy = { under: id, place: text('place'), into: text('into'), has_check: true }
  const { attempt, token } = await bot('attempt_next', policy)
  const lease = { id: attempt.id, token }
  const report = (outcome, more) => bot('attempt_report', { ...lease, outcome, commit, ...more })
  const remarks = { comments: text('review'), line_comments: [{ path: MARK, text: text('line') }] }

  await bot('attempt_heartbeat', { ...lease, log: text('log') })
  const file = { path: MARK, old_path: MARK, status: MARK, patch: MARK, added: 1, removed: 0 }
  const said = { report: text('report'), session: MARK, log: text('more'), why: text('why') }
  await report('worked', { base: commit, changed: true, diff: [file], ...said })
  await report('checked', { passed: true, output: text('output'), files: [MARK], ...remarks })
  await call('attempt_review', { id, verdict: 'send_back', ...remarks })
  await call('attempt_stop', { id, reason: text('stop') })

  for (const tool of ['attempt_show', 'attempt_diff', 'attempt_log']) await viaRun(tool, { id })
  await viaRun('attempt_list', {})
}

/** A tied file that is renamed and merged, and one that is untied again. */
async function plantSync({ call, park, viaRun }) {
  const plan = (...items) => `# ${text('plan')}\n\n${items.map((one) => `- [ ] ${one}\n`).join('')}`
  const [before, after] = [plan(text('line')), plan(text('line'), text('one more'))]
  const tie = { file: `${MARK}/new.md`, repository: MARK }
  const renamed_from = `${MARK}/old.md`
  await call('creative_sync', { ...tie, file: renamed_from, markdown: before, revision: MARK })
  await call('creative_sync', { ...tie, renamed_from, markdown: before, once: 'sync' })
  await call('creative_sync', { ...tie, markdown: after, since: before, ancestor: before })
  await park('creative_sync', { ...tie, markdown: after.replace('[ ]', '[x]') })
  await park('sync_untie', tie)
  await viaRun('sync_list', {})

  const loose = { file: `${MARK}/loose.md`, repository: MARK }
  await call('creative_sync', {
    ...loose,
    markdown: `# ${text('apart')}\n\n- [ ] ${text('own')}\n`,
  })
  await call('approval_approve', { id: await park('sync_untie', loose) })
}

/** Writes the marker in every way there is, lets the product copy it, and deletes all that has it. */
async function plantAndTrash(team) {
  const { call, bot, create, post, park, viaRun } = team
  const kept = await create('Kept')
  const top = await create(text('first title'), { tags: text('tag').replace(' ', '-'), once: 'a' })
  const leaf = await create(text('leaf'), { parent_id: top })
  await viaRun('creative_export', { id: top })
  await call('creative_update_service', { id: top, description: `${text('title')}\n\n${LONG}` })
  await call('creative_update_service', { id: leaf, tags: `${MARK}2`, hold: text('hold') })
  await call('creative_update_service', { id: leaf, hold: '' })
  await call('creative_create_service', { origin_id: top, parent_id: kept, once: 'link' })

  await call('creative_update_service', { id: leaf, add_tags: `${MARK}5` })

  const hostData = (key) => ({ external_id: `${MARK}-${key}`, fields: { about: text(key) } })
  await create(text('with data'), { parent_id: top, ...hostData('made') })
  await call('creative_update_service', { id: leaf, ...hostData('set') })
  const upsert = { description: text('upsert'), tags: `${MARK}6`, hold: text('upsert') }
  await call('creative_upsert', { ...upsert, parent_id: top, ...hostData('upsert') })

  // Approvals: decided each way, pending, and one that only names a doomed blocker.
  const operations = [
    { action: 'create', ref: MARK, description: text('batch'), parent_id: top, tags: `${MARK}3` },
    { action: 'update', id: leaf, hold: text('batch hold'), add_tags: `${MARK}4` },
    { action: 'update', id: leaf, ...hostData('batch') },
  ]
  await call('approval_approve', {
    id: await park('creative_batch_service', { operations, once: 'batch' }),
  })
  const rejected = await park('creative_import_service', { markdown: '- One', parent_id: top })
  await call('approval_reject', { id: rejected, reason: text('reason') })
  await viaRun('approval_list', { status: 'rejected' })
  await park('creative_import_service', { markdown: `- ${text('pending')}`, parent_id: top })
  await park('creative_batch_service', {
    operations: [{ action: 'update', id: kept, blocked_by: String(leaf) }],
  })

  // Imports under what stays. The first is too long for its answer to name the marked item.
  const filler = Array.from({ length: 40 }, (_, at) => `- Item ${at}\n`).join('')
  const plan = { markdown: `${filler}- ${text('item')}`, parent_id: kept, max_chars: 1000 }
  await call('approval_approve', { id: await park('creative_import_service', plan) })
  const [issues] = beads({ id: 'b-1', title: text('issue'), comments: [{ text: text('note') }] })
  const files = [{ ...issues, path: `${MARK}/issues.jsonl` }]
  await call('approval_approve', {
    id: await park('tracker_import', { files, parent_id: kept, once: 'tracker' }),
  })

  // A Drop Trigger's prompt is posted on a Creative that stays.
  const tray = await create('Tray')
  await call('trigger_set', { creative_id: tray, agent: 'bot', prompt: text('prompt') })
  await create('Dropped', { parent_id: tray })
  await call('trigger_clear', { creative_id: tray })
  await bot('task_finish', { task_id: (await bot('task_next')).task_id, reply: 'On it' })

  // Topics, turns and triggers.
  await team.triggers({ on: 'message', contains: 'heard' }, 'echo', 'fail', 'ask', 'pass')
  await team.triggers({ on: 'completed' }, 'echo')
  const { id: topic_id } = await call('topic_create', {
    creative_id: top,
    name: text('topic'),
    once: 'topic',
  })
  await call('topic_update', { topic_id, name: text('renamed') })
  const first = await post(topic_id, text('heard'), { images: [MARKED_IMAGE] })
  const upload = () => call('image_upload', { topic_id, ...MARKED_IMAGE })
  await post(topic_id, text('shown'), { uploads: [(await upload()).upload_id] })
  await upload()
  await call('message_edit', { id: first, content: LONG })
  await post(topic_id, text('private'), { to: 'bot' })
  const branch = { source_topic_id: topic_id, comment_ids: String(first) }
  await call('topic_branch', { ...branch, name: text('branch'), once: 'branch' })
  const moved = await call('topic_branch', { ...branch, name: 'Moved away' })
  await call('topic_move', { topic_id: moved.id, creative_id: kept })
  for (const ending of [{ reply: text('reply') }, { error: text('error') }, undefined]) {
    await call('topic_message_create', { topic_id, content: `@bot ${text('turn')}` })
    const { task_id } = await bot('task_next')
    if (ending) await bot('task_finish', { task_id, ...ending })
  }
  await call('cron_create', { topic_id, schedule: '0 9 1 1 *', content: text('cron'), once: 'c' })

  // One question is answered, and one stays open.
  const asking = await create(text('asking'))
  const question = { id: asking, text: text('question'), choices: [text('choice')] }
  await bot('question_ask', question)
  const second = await bot('question_ask', { ...question, text: text('another') })
  await call('question_answer', { question: second.question, answer: text('answer') })

  await plantAttempt(team)
  await plantSync(team)

  // Each way in which a run reads or writes such a text.
  for (const [tool, args] of [
    ['creative_retrieval_service', { id: top }],
    ['creative_retrieval_service', { id: top, format: 'json' }],
    ['creative_history', { id: top }],
    ['creative_ready', {}],
    ['search', { query: 'crossing' }],
    ['topic_list', { topic_ids: String(topic_id) }],
    ['topic_messages', { topic_ids: String(topic_id) }],
    ['task_list', { topic_id, status: 'failed' }],
    ['attention_list', {}],
    ['activity_list', {}],
    ['cron_list', {}],
    ['topic_message_create', { topic_id, content: text('from a run') }],
    ['trigger_set', { creative_id: leaf, agent: 'bot', prompt: text('from a run') }],
    ['creative_create_service', { description: text('from a run') }],
  ])
    await viaRun(tool, args)
  await viaRun('history', { run: String(await viaRun('creative_history', { id: leaf }, true)) })
  await call('creative_complete', { ids: String(leaf) })
  await settled(team)

  const doomed = (await team.rows()).creatives.filter(({ title }) => isMarked(title))
  await team.trash(tray, ...doomed.map(({ id }) => id))
  await viaRun('creative_trash')
}

describe.each(['memory', 'SQLite'])('on %s', (kind) => {
  test('purging the trash leaves the marker in no table, backup or file', async () => {
    const team = await purgeTeam(kind)
    await plantAndTrash(team)
    const listed = [...NOT_PROSE, ...Object.values(OUT_OF_REACH).flat()]
    const unlisted = textArguments().filter((argument) => !isListed(listed, argument))
    expect(team.planted).toEqual(new Set(unlisted))

    await team.call('purge', { trash: true })
    await expectNoMarker(team)
  }, 120_000)

  test('purging a message leaves the marker in no table, backup or file', async () => {
    const team = await purgeTeam(kind)
    const { call, bot, park, viaRun } = team
    const topic_id = await team.create('Kept')
    await team.triggers({ on: 'message', contains: 'heard' }, 'echo', 'fail', 'ask', 'pass')
    const id = await team.post(topic_id, `heard ${LONG}`.slice(0, 1900), { images: [MARKED_IMAGE] })
    const branch = await call('topic_branch', { source_topic_id: topic_id, comment_ids: `${id}` })
    const copy = (await team.rows()).messages.find((row) => row.topic_id === branch.id)
    await call('topic_branch', { source_topic_id: branch.id, comment_ids: `${copy.id}` })
    await viaRun('topic_messages', { topic_ids: `${branch.id}`, format: 'json' }, true)
    await viaRun('topic_messages', { topic_ids: `${topic_id}` })
    await viaRun('search', { query: 'crossing' })
    await viaRun('activity_list', { under: topic_id })
    await settled(team)
    await call('message_edit', { id, content: 'Edited since' })
    await call('purge', { message_id: id })
    expect(await team.marked()).toEqual([])

    // Messages that the product made from another text.
    await team.post(topic_id, '@bot Please')
    const { task_id } = await bot('task_next')
    await bot('task_finish', { task_id, error: text('error') })
    await viaRun('task_list', { topic_id, status: 'failed' })
    const approval = await park('creative_import_service', {
      markdown: '- One',
      parent_id: topic_id,
    })
    await call('approval_reject', { id: approval, reason: text('reason') })
    const files = beads({ id: 'b-1', comments: [{ text: text('comment') }] })
    await call('approval_approve', {
      id: await park('tracker_import', { files, parent_id: topic_id }),
    })
    const { run } = await call('run', { script: 'ask', input: { content: text('question') } })
    await whenRun(team.workspace, run, 'waiting')
    await viaRun('topic_message_create', { topic_id, content: text('from a run') })
    await viaRun('creative_retrieval_service', { id: topic_id, include_comments: true })

    const made = (await team.rows()).messages.filter(({ head }) => isMarked(head))
    expect(made).toHaveLength(5)
    for (const message of made) await call('purge', { message_id: message.id })
    await expectNoMarker(team)
  }, 120_000)
})

test('the manual lists just the exceptions that are listed here', () => {
  const manual = readFileSync('docs/upkeep.md', 'utf8')
  const [table] = /^\| Not erased[^]*?\n\n/m.exec(manual)
  const rows = table.trim().split('\n').slice(2)
  expect(rows.map((row) => row.split('|')[1].trim())).toEqual([
    ...Object.keys(OUT_OF_REACH),
    ...KEPT_COPIES,
  ])
})

test('what only has the same words or the same id as the purged is left as it was', async () => {
  const team = await purgeTeam()
  const { call, create, post, park, viaRun } = team
  const [doomed, kept] = [await create('ok'), await create('ok', { once: 'kept' })]
  await post(doomed, 'ok')
  const [purged, twin] = [await post(kept, 'ok'), await post(kept, 'ok', { once: 'twin' })]
  const branch = await call('topic_branch', { source_topic_id: kept, comment_ids: `${twin}` })
  await viaRun('topic_messages', { topic_ids: `${branch.id}` }, true)
  await viaRun('creative_retrieval_service', { id: kept })
  await park('creative_import_service', { markdown: '- ok', parent_id: kept })
  await call('run', { script: 'echo', input: { id: doomed, title: 'ok' }, wait: '40s' })
  await post(kept, `Round 2 of 3: Creative ${doomed}, was dropped`)
  const citing = await create(`Read [${doomed}] "On Numbers"`, { once: 'citing' })
  await viaRun('creative_retrieval_service', { id: citing }, true)
  await park('creative_import_service', { markdown: '- ok', parent_id: citing })
  await team.trash(doomed)

  const { runs, run_documents, run_steps, approvals, parked_calls, once_keys } = await team.rows()
  expect((await call('purge', { trash: true })).also).toEqual({})
  expect((await call('purge', { message_id: purged })).also).toEqual({})
  expect(await team.rows()).toMatchObject({
    runs,
    run_documents,
    run_steps,
    approvals,
    parked_calls,
    once_keys,
  })
})

test("a branch's copy goes even when it was edited", async () => {
  const team = await purgeTeam()
  const topic = await team.create('Kept')
  const message_id = await team.post(topic, `${text('secret')} typo`)
  await team.call('topic_branch', { source_topic_id: topic, comment_ids: `${message_id}` })
  await team.call('message_edit', { id: message_id + 1, content: text('secret') })

  expect((await team.call('purge', { message_id })).also).toEqual({ copied_messages: 1 })
  expect(await team.marked()).toEqual([])
})

test('a run that held a purged text is ended with the reason, and the answer counts it', async () => {
  const team = await purgeTeam()
  const { call, workspace } = team
  const topic_id = await team.create('Kept')
  await team.triggers({ on: 'message' }, 'ask', 'echo')
  const message_id = await team.post(topic_id, 'ok')
  await settled(team)
  const { id: run } = (await team.rows()).runs.find(({ script }) => script === 'ask')

  expect(await call('purge', { message_id })).toEqual({
    success: true,
    creative_count: 0,
    message_count: 1,
    also: { copied_messages: 1, runs: 2, aborted_runs: 1 },
  })
  expect(await workspace.call('history', { run })).toMatchObject({
    status: 'aborted',
    error: expect.stringMatching(/A purge erased text that it held/),
  })
  expect((await refusalOf(call('continue', { run, answer: 'Yes' }))).code).toBe('conflict')
})

test('a run that waits for an erased approval ends, and one that is erased takes its approval along', async () => {
  const team = await purgeTeam()
  const [doomed, kept] = [await team.create(text('doomed')), await team.create('Kept')]
  const body = `const { creatives } = await ctx.call('creative_retrieval_service', { id: input.read, format: 'json' })
    await ctx.call('creative_import_service', { markdown: '- ' + creatives[0].description, parent_id: input.under })`
  await team.call('apply', { files: [script('copy', body)] })
  for (const input of [
    { read: doomed, under: kept },
    { read: kept, under: doomed },
  ])
    await team.bot('run', { script: 'copy', input, wait: '40s' })
  await team.trash(doomed)

  expect(await team.call('purge', { trash: true })).toMatchObject({
    also: { approvals: 2, aborted_runs: 2 },
  })
  await expectNoMarker(team)
})

test('a retry with a key whose answer was purged is refused, and runs nothing', async () => {
  const team = await purgeTeam()
  const create = () => team.create('Secret', { once: 'key' })
  await team.trash(await create())
  expect(await team.call('purge', { trash: true })).toMatchObject({
    also: { remembered_answers: 1 },
  })

  const before = await team.rows()
  expect(await refusalOf(create())).toMatchObject({
    code: 'conflict',
    error: expect.stringMatching(/has run already.*purge/),
  })
  expect(await team.rows()).toEqual(before)
})
