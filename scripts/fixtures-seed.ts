import type { Workspace } from '../src/composition/index.js'
import { beads } from '../test/support/tracker-files.js'
import { refusalOf } from '../test/support/workspace.js'

const SVG = '<svg xmlns="http://www.w3.org/2000/svg"/>'

type Read = [name: string, args: object]

/** Leaves a row in every table, and returns the reads whose answers show them. */
export async function seed(owner: Workspace): Promise<Read[]> {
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
  await owner.call('creative_update_service', { id, description: 'Launch\n\nIt\'s "1.0" \\ soon.' })
  await owner.call('creative_batch_service', { operations: [{ action: 'delete', id: dropped }] })
  await owner.call('creative_share', { id, actor: 'guest', level: 'write' })
  await owner.call('tracker_import', { parent_id: id, files: beads({ id: 'old-1' }) })
  await builder.call('creative_ready', { claim: true })

  const { id: topic_id } = await owner.call('topic_create', { creative_id: id, name: 'Design' })
  const images = [{ filename: 'logo.svg', data: Buffer.from(SVG).toString('base64') }]
  await builder.call('topic_message_create', { topic_id, content: `${'long '.repeat(900)}needle` })
  await owner.call('topic_mark_read', { topic_id })
  await builder.call('message_post', { topic_id, content: 'For you only', to: 'owner' })
  await builder.call('message_post', { topic_id, content: 'A logo, @owner', images })
  const page = await owner.call('topic_messages', { topic_ids: [topic_id] })

  const park = async (markdown: string) => {
    const call = builder.call('creative_import_service', { parent_id: id, markdown })
    return Number((await refusalOf(call)).details?.approval_id)
  }
  const approved = await park('- [ ] Approved')
  await owner.call('approval_approve', { id: approved })
  const waiting = await park('- [ ] Waiting')

  const more = [...(await seedTurns(owner, id)), ...(await seedScripts(owner))]

  return [
    ...more,
    ['actor_list', {}],
    ['creative_retrieval_service', { id, format: 'json' }],
    ['creative_ready', {}],
    ['creative_history', { id }],
    ['creative_trash', {}],
    ['creative_create_service', { description: 'Launch', once: 'launch' }],
    ['topic_list', { creative_id: id }],
    ['topic_messages', { topic_ids: [topic_id], format: 'json' }],
    ['image_read', { url: /pleach:\/\/assets\/[\w-]+/.exec(page)?.[0] }],
    ['search', { query: 'GRÖSSE' }],
    ['search', { query: 'needle' }],
    ['approval_show', { id: approved }],
    ['approval_show', { id: waiting }],
  ]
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
  await builder.call('SkillDraft', {
    name: 'notes',
    description: 'Write the notes',
    body: 'Be brief.',
  })
  for (const name of ['skill_evaluate', 'skill_stage', 'skill_activate'])
    await owner.call(name, { name: 'notes' })
  return [
    ['task_list', {}],
    ['cron_list', {}],
    ['skill_versions', {}],
  ]
}

async function seedScripts(owner: Workspace): Promise<Read[]> {
  await owner.call('token_create', { for: 'builder', scope: 'read' })
  const connection = { base_url: 'https://shop.example.com', headers: { 'X-Key': '{credential}' } }
  const content =
    "export default async (input, ctx) => { await ctx.files.put('out', 'a.txt', 'é'); return ctx.ask('Go?') }"
  await owner.call('apply', {
    files: [
      { path: 'scripts/job.ts', content },
      { path: 'connections/shop.json', content: JSON.stringify(connection) },
    ],
  })
  await owner.call('credential_set', { connection: 'shop', value: 'not a real key' })
  await owner.call('run', { script: 'job', wait: '30s' })
  return [
    ['token_list', {}],
    ['file_read', { store: 'out', name: 'a.txt' }],
    ['describe', {}],
    ['history', { run: 1 }],
  ]
}
