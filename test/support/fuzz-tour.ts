import { hash } from './attempt-team.js'
import { SCRIPT_FOLDER } from './fuzz-arguments.js'
import { beads } from './tracker-files.js'

/** Sound calls on the restored workspace, to the commands that need more than chance gives. */
export async function tour(owner, agent) {
  await owner('continue', { run: '1', answer: 'Yes' })
  await owner('inspect', { run: '1', step: '1' })
  await owner('credential_set', { connection: 'shop', value: 'a key' })
  await owner('connection_enable', { name: 'shop', enabled: true })
  await owner('probe', { connection: 'shop', path: '/orders' })
  await owner('image_read', { url: 'pleach://assets/fixture-0000000000000001' })
  await owner('asset_read', { token: 'fixture-0000000000000001' })
  await owner('attention_list', { kind: 'approval' })
  await owner('approval_approve', { id: 2 })

  const { id } = await owner('creative_create_service', { description: 'Tour', parent_id: 7 })
  const operations = [
    { action: 'create', ref: 'a', parent_id: id, description: 'First', tags: 'ui' },
    { action: 'update', id, description: 'Tour on', priority: 1 },
  ]
  await owner('creative_batch_service', { operations })
  await agent('creative_batch_service', { operations: [{ action: 'delete', id }] })
  await owner('approval_effect', { id: 3 })
  await owner('approval_reject', { id: 3, reason: 'No' })
  await owner('creative_undelete', { id: 12 })
  await owner('creative_subtree', { id })
  await owner('creative_update_service', { id, tags: 'ui' })
  await owner('creative_upsert', { external_id: 'T-1', description: 'Kept', fields: { size: 3 } })
  await owner('creative_find', { external_id: 'T-1' })
  await owner('creative_version', { id, version: 1 })
  await owner('creative_revert', { id, version: 1 })
  const done = await owner('creative_create_service', { description: 'Done', progress: 1 })
  await owner('creative_undo_complete', { id: done.id })
  await owner('creative_import_service', { parent_id: id, markdown: '- [ ] One' })
  await owner('tracker_import', { parent_id: id, files: beads({ id: 'new-1' }) })
  await owner('creative_sync', { file: 'tasks.md', markdown: '# Tour\n\n- [ ] Set out\n' })
  await owner('creative_sync', { file: 'tasks.md', markdown: '# Tour\n\n- [x] Set out\n' })
  const { ties } = await owner('sync_list', {})
  await owner('sync_tick', { id: ties[0].id, markdown: '# Tour\n\n- [ ] Set out\n' })
  await owner('sync_untie', { file: 'tasks.md' })
  await owner('import_check', { files: beads({ id: 'new-1' }) })
  await owner('creative_list', { state: 'all', updated_since: '7d' })
  await owner('creative_similar', { text: 'Tour on' })
  await owner('purge', { trash: true })
  await owner('trigger_set', { creative_id: id, agent: 'builder', prompt: 'Sort it' })
  await owner('trigger_clear', { creative_id: id })

  const { id: topic_id } = await owner('topic_create', { creative_id: id, name: 'Talk' })
  const said = await owner('message_post', { topic_id, content: 'Hello' })
  await owner('topic_recipients', { topic_id })
  const dot = { filename: 'dot.gif', data: btoa('GIF89a') }
  const { upload_id } = await owner('image_upload', { topic_id, ...dot })
  await owner('message_post', { topic_id, uploads: [upload_id], reply_to: said.id })
  await owner('message_edit', { id: said.id, content: 'Hello again' })
  await owner('topic_branch', { source_topic_id: topic_id, comment_ids: [said.id] })
  await owner('topic_update', { topic_id, name: 'Chat' })
  await owner('topic_move', { topic_id, creative_id: 7 })
  await owner('message_delete', { id: said.id })
  await owner('cron_create', { topic_id, schedule: '0 9 * * 1', content: 'Weekly' })
  await owner('message_post', { topic_id, content: '@builder go' })
  const { task_id } = await agent('task_next')
  await agent('task_heartbeat', { task_id })
  await agent('task_finish', { task_id, reply: 'Done' })
  await owner('task_cancel', { topic_id })

  const task = await owner('creative_create_service', { description: 'Build' })
  const { attempt, token: lease } = await agent('attempt_next', {
    place: 'tour',
    into: 'main',
    under: task.id,
  })
  const held = { id: attempt?.id, token: lease }
  const work = { commit: hash(1), base: hash(0), changed: true }
  const diff = [{ path: 'a.txt', added: 1, removed: 0, patch: '+A' }]
  await agent('attempt_heartbeat', { ...held, log: 'Working' })
  await agent('attempt_report', { ...held, outcome: 'worked', ...work, diff })
  for (const name of ['attempt_show', 'attempt_log', 'attempt_diff'])
    await owner(name, { id: task.id })
  await owner('attempt_review', { id: task.id, commit: work.commit, verdict: 'approve' })
  await owner('attempt_stop', { id: task.id, retry: true })
  await agent('question_ask', { id: task.id, text: 'Which?' })
  await owner('question_answer', { id: task.id, answer: 'This' })

  const { digest } = await owner('skill_review', { name: 'fresh' })
  await owner('skill_compare', { name: 'fresh' })
  await owner('skill_promote', { name: 'fresh', digest })
  await owner('skill_import', { name: 'spare' })
  await owner('skill_evaluate', { name: 'spare' })
  await owner('skill_stage', { name: 'spare' })
  await owner('skill_activate', { name: 'spare' })
  await owner('skill_archive', { name: 'spare' })
  await agent('SkillDraft', { name: 'notes', description: 'Write the notes', body: 'Be clear.' })
  for (const step of ['import', 'evaluate', 'stage', 'activate', 'rollback'])
    await owner(`skill_${step}`, { name: 'notes' })
  await owner('skill_import', { name: 'weak' })
  await owner('skill_reject', { name: 'weak' })
  await agent('SkillDraft', { name: 'brew', description: 'Brew some tea', body: 'Boil it.' })
  await owner('skill_discard', { name: 'brew' })

  await owner('actor_update', { actor: 'guest', keywords: 'help' })
  await owner('actor_find', { external_id: 'u-1' })
  await owner('setup_finish', { token: (await owner('setup_begin')).token })
  const { token } = await owner('token_create', { for: 'guest', scope: 'full' })
  await owner('token_check', { token })
  const { secret } = await owner('sign_in_link', { actor: 'owner' })
  await owner('sign_out', { token: (await owner('sign_in', { secret })).token })

  await owner('file_read', { store: 'out', name: 'a.txt' })
  await owner('file_remove', { store: 'out', name: 'a.txt' })
  await owner('file_write', { store: 'out', name: 'a.txt', data: btoa('text'), last: true })
  await owner('apply', { files: SCRIPT_FOLDER })
  const hook = /\/hooks\/([\w-]+)/.exec(JSON.stringify(await owner('describe')))?.[1]
  await owner('hook_fire', { token: hook, body: '{}' })
  const { run } = await owner('run', { script: 'job', input: '{"a":1}' })
  await owner('position', { run })
  await owner('run_input', { run })
  await owner('attention_dismiss', { kind: 'failed_run' })
  await owner('activity_seen', { until: 1 })
  await owner('abort', { run })
  const failed = await owner('run', { script: 'job', input: '"fail"' })
  await owner('run_retry', { run: failed.run })

  await owner('actor_deactivate', { actor: 'guest', successor: 'owner' })
  await owner('actor_reactivate', { actor: 'guest' })
  await owner('actor_add', { name: 'leaver', kind: 'person' })
  await owner('actor_deactivate', { actor: 'leaver' })
  await owner('actor_erase', { actor: 'leaver', writings: true })
}
