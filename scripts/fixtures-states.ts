import type { Workspace } from '../src/composition/index.js'
import { refusalOf } from '../test/support/workspace.js'
import type { Read, Stage } from './fixtures-stage.js'

export async function seedTasks(owner: Workspace, stage: Stage): Promise<Read[]> {
  await owner.call('actor_add', { name: 'tester', kind: 'agent', keywords: ['flaky'] })
  const tester = owner.as('tester')
  const { id: topic_id } = await owner.call('creative_create_service', { description: 'Tests' })
  const ask = (content: string) => owner.call('topic_message_create', { topic_id, content })
  const take = async () => (await tester.call('task_next')).task_id ?? 0

  await ask('One is flaky')
  await tester.call('task_finish', { task_id: await take(), reply: 'Repaired' })
  await ask('@tester Never mind')
  await owner.call('task_cancel', { topic_id })
  await ask('@tester First')
  await take()
  await ask('@tester Second')
  await ask('@tester Third, which the second absorbs')
  stage.passAnHour()
  await tester.call('task_finish', { task_id: await take(), reply: 'Late' })
  await tester.call('task_finish', { task_id: await take(), error: 'No disk' })
  await take()
  await ask('@tester Last')
  return [
    ['task_list', { status: 'all' }],
    ['topic_messages', { topic_ids: [topic_id], include_system: true, format: 'json' }],
  ]
}

export async function seedApprovals(owner: Workspace): Promise<Read[]> {
  await owner.call('actor_add', { name: 'planner', kind: 'agent', access: 'write' })
  const { id } = await owner.call('creative_create_service', { description: 'Plans' })
  const park = async (description: string) => {
    const operations = [{ action: 'update' as const, id, description }]
    const call = owner.as('planner').call('creative_batch_service', { operations })
    return { id: Number((await refusalOf(call)).approval_id) }
  }

  const approved = await park('Approved')
  await owner.call('approval_approve', approved)
  const rejected = await park('Rejected')
  await owner.call('approval_reject', { ...rejected, reason: 'Not now' })
  const stale = await park('Stale')
  await owner.call('creative_update_service', { id, description: 'Changed since' })
  await refusalOf(owner.call('approval_approve', stale))
  const failed = await park('Failed')
  await owner.call('creative_share', { id, actor: 'planner', level: 'read' })
  await refusalOf(owner.call('approval_approve', failed))
  await owner.call('creative_share', { id, actor: 'planner', level: 'admin' })
  const pending = await park('Pending')
  return [approved, rejected, stale, failed, pending].map((args) => ['approval_show', args])
}

export async function seedSkills(owner: Workspace): Promise<Read[]> {
  const name = 'notes'
  const live = ['skill_evaluate', 'skill_stage', 'skill_activate']
  const ways = [live, live, ['skill_reject'], live.slice(0, 2), live.slice(0, 1), []]
  for (const [at, steps] of ways.entries()) {
    const draft = { name, description: 'Write the notes', body: `Use ${at + 2} lines.` }
    await owner.as('builder').call('SkillDraft', draft)
    for (const step of steps) await owner.call(step, { name, version: at + 1 })
  }
  return [
    ['skill_versions', {}],
    ['skill_version', { name, version: 2 }],
  ]
}

export async function seedTokens(owner: Workspace): Promise<Read[]> {
  await owner.call('setup_begin')
  await owner.call('token_create', { for: 'builder', scope: 'read', expires: '30d' })
  const revoked = await owner.call('token_create', { for: 'builder', scope: 'full' })
  await owner.call('token_revoke', { id: revoked.id })
  const { token } = await owner.call('token_create', { for: 'guest', scope: 'full' })
  const browser = await owner.call('sign_in', { secret: token })
  await owner.call('sign_in_link')
  return [
    ['token_list', {}],
    ['token_check', { token }],
    ['token_check', { token: browser.token, browser: true }],
  ]
}
