import type { Workspace } from '../src/composition/index.js'
import { beads } from '../test/support/tracker-files.js'
import { seedAttempts } from './fixtures-attempts.js'
import { seedRuns } from './fixtures-runs.js'
import type { Read, Stage } from './fixtures-stage.js'
import { seedApprovals, seedSkills, seedTasks, seedTokens } from './fixtures-states.js'

const SVG = '<svg xmlns="http://www.w3.org/2000/svg"/>'

/** Leaves every kind of record, and returns the reads whose answers show them. */
export async function seed(owner: Workspace, stage: Stage): Promise<Read[]> {
  const tasks = await seedTasks(owner, stage)
  await owner.call('actor_add', { name: 'builder', kind: 'agent', access: 'write' })
  await owner.call('actor_add', { name: 'guest', kind: 'person', access: 'read' })
  const builder = owner.as('builder')
  const create = async (description: string, more = {}) =>
    (await owner.call('creative_create_service', { description, ...more })).id

  const id = await create('Launch', { once: 'launch' })
  const done = await create('Größe 계획 😀', { parent_id: id, tags: 'bug,ui' })
  const claimed = await create('Build', { parent_id: id, priority: 0 })
  await create('Announce', { parent_id: id, blocked_by: [claimed] })
  await create('Shortcut', { origin_id: claimed })
  const dropped = await create('Dropped', { parent_id: id })
  await owner.call('creative_update_service', { id: done, progress: 1 })
  await builder.call('creative_update_service', { id, description: 'Launch soon' })
  await owner.call('creative_update_service', { id, description: 'Launch\n\nIt\'s "1.0" \\ soon.' })
  await owner.call('creative_batch_service', { operations: [{ action: 'delete', id: dropped }] })
  const note = await create('Regretted', { parent_id: id, note: true })
  await owner.call('creative_batch_service', { operations: [{ action: 'delete', id: note }] })
  await owner.call('creative_undelete', { id: note })
  const held = await create('Held', { parent_id: id })
  await owner.call('creative_update_service', { id: held, hold: 'No budget', assignee: 'guest' })
  await owner.call('creative_update_service', { id: await create('Shelved'), archived: true })
  const shares = { write: id, read: done, feedback: claimed, no_access: note }
  for (const level of ['write', 'read', 'feedback', 'no_access'] as const)
    await owner.call('creative_share', { id: shares[level], actor: 'guest', level })
  await owner.call('tracker_import', { parent_id: id, files: beads({ id: 'old-1' }) })
  await builder.call('creative_ready', { claim: true })
  await owner.call('creative_sync', {
    file: 'specs/tasks.md',
    markdown:
      '# Synced plan\n\n- [x] T1 Draft\n- [ ] T2 Print <!-- pleach {"hold":"No paper"} -->\n',
    repository: 'a1b2c3',
    revision: 'd4e5f6',
    in_order: true,
  })

  const { id: topic_id } = await owner.call('topic_create', { creative_id: id, name: 'Design' })
  const images = [{ filename: 'logo.svg', data: Buffer.from(SVG).toString('base64') }]
  const long = await builder.call('topic_message_create', {
    topic_id,
    content: `${'long '.repeat(900)}needle`,
  })
  await owner.call('topic_mark_read', { topic_id })
  await builder.call('message_post', { topic_id, content: 'For you only', to: 'owner' })
  await builder.call('message_post', { topic_id, content: 'A logo, @owner', images })
  await builder.call('image_upload', { topic_id, ...images[0] })
  const page = await owner.call('topic_messages', { topic_ids: [topic_id] })

  await owner.call('topic_branch', { source_topic_id: topic_id, comment_ids: [long.id] })
  const old = await owner.call('topic_create', { creative_id: id, name: 'Old' })
  await owner.call('topic_update', { topic_id: old.id, archived: true })
  await owner.call('file_write', { store: 'big', name: 'half.bin', data: 'AAEC', last: false })

  await seedChain(owner, id)
  await owner.call('creative_upsert', {
    external_id: 'crm:7',
    description: 'Renew',
    fields: { seats: 3 },
  })
  await owner.call('actor_update', {
    actor: 'guest',
    external_id: 'user:7',
    display_name: 'A guest',
  })
  await owner.call('event_list')
  await owner.call('activity_seen', { until: 1 })

  const more = [
    ...tasks,
    ...(await seedApprovals(owner)),
    ...(await seedTurns(owner, id)),
    ...(await seedSkills(owner)),
    ...(await seedTokens(owner)),
    ...(await seedAttempts(owner)),
    ...(await seedRuns(owner, stage)),
  ]

  return [
    ...more,
    ['actor_list', {}],
    ['creative_retrieval_service', { id, format: 'json' }],
    ['creative_find', { external_id: 'crm:7' }],
    ['actor_find', { external_id: 'user:7' }],
    ['creative_ready', {}],
    ['creative_history', { id }],
    ['creative_trash', {}],
    ['creative_create_service', { description: 'Launch', once: 'launch' }],
    ['topic_list', { creative_id: id }],
    ['topic_messages', { topic_ids: [topic_id], format: 'json' }],
    ['image_read', { url: /pleach:\/\/assets\/[\w-]+/.exec(page)?.[0] }],
    ['search', { query: 'GRÖSSE' }],
    ['search', { query: 'needle' }],
  ]
}

/** A chain gets its row when one turn leads to another. */
async function seedChain(owner: Workspace, parent_id: number): Promise<void> {
  for (const name of ['asker', 'helper']) await owner.call('actor_add', { name, kind: 'agent' })
  const { id } = await owner.call('creative_create_service', { description: 'Relay', parent_id })
  await owner.call('topic_message_create', { topic_id: id, content: '@asker Find out' })
  const { task_id } = await owner.as('asker').call('task_next')
  await owner
    .as('asker')
    .call('task_finish', { task_id: task_id ?? 0, reply: '@helper Do you know?' })
}

async function seedTurns(owner: Workspace, parent_id: number): Promise<Read[]> {
  const builder = owner.as('builder')
  const { id } = await owner.call('creative_create_service', { description: 'Intake', parent_id })
  await owner.call('trigger_set', { creative_id: id, agent: 'builder', prompt: 'Sort it' })
  await owner.call('creative_create_service', { description: 'Dropped in', parent_id: id })
  await owner.call('cron_create', {
    topic_id: id,
    schedule: '0 9 * * 1',
    content: 'Weekly',
    timezone: 'Asia/Seoul',
  })
  await builder.call('session_mark')
  await owner
    .as('asker')
    .call('question_ask', { id, text: 'Which week?', choices: ['This', 'Next'] })
  await owner
    .as('asker')
    .call('topic_message_create', { topic_id: id, content: '@owner Have a look' })
  return [['cron_list', {}]]
}
