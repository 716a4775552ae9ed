import type { Workspace } from '../src/composition/index.js'
import { workerOf } from '../test/support/attempt-team.js'
import type { Read } from './fixtures-stage.js'

const USAGE = { cost_usd: 0.25, input_tokens: 900, cached_tokens: 300, output_tokens: 70 }
const DIFF = [
  { path: 'a.txt', status: 'added', added: 1, removed: 0, patch: '@@ -0,0 +1 @@\n+a\n' },
]

/** An attempt at each stage. */
export async function seedAttempts(owner: Workspace): Promise<Read[]> {
  for (const name of ['coder', 'critic'])
    await owner.call('actor_add', { name, kind: 'agent', access: 'write' })
  const coder = workerOf(owner, 'coder', { review: 'none', rounds: 1, lease: 86_400 })
  const { id: plan } = await owner.call('creative_create_service', { description: 'Attempted' })
  const begin = async (description: string, policy = {}) => {
    const { id } = await owner.call('creative_create_service', { description, parent_id: plan })
    return coder.take({ under: id, ...policy })
  }

  const landed = await begin('Landed', { review: 'person' })
  const work = { ...USAGE, diff: DIFF, report: 'Added a', log: 'Writing a\n', session: 's-1' }
  const { commit, creative_id: id } = await landed.submit(true, work)
  const line_comments = [{ path: 'a.txt', line: 1, text: 'Short' }]
  await owner.call('attempt_review', {
    id,
    commit,
    verdict: 'approve',
    comments: 'Good',
    line_comments,
  })
  await (await coder.take({ under: id })).land()

  await (await begin('Failed')).submit(false)
  await owner.call('attempt_stop', { id: (await begin('Abandoned')).creative_id })
  await (await begin('In review', { review: 'critic' })).submit()
  await (await begin('Landing')).submit()
  await (await begin('Checking')).work()
  const asking = await begin('Asking')
  await coder.call('question_ask', { id: asking.creative_id, text: 'Which colour?' })
  await asking.work()
  await begin('Working')

  return [
    ['creative_retrieval_service', { id: plan, format: 'json' }],
    ['attempt_list', {}],
    ['attempt_show', { id }],
    ['attempt_diff', { id }],
    ['attempt_log', { id }],
  ]
}
