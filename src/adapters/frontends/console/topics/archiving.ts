import { unique } from '../../../../domain/core/index.js'
import { call } from '../api/calls.js'
import { confirmFirst } from '../parts/dialog.js'

/** Archives at once, unless that would discard the reply of a turn that is running there. */
export async function archiveWithCare(
  where: { readonly topic_id: number } | { readonly under: number },
  archive: () => Promise<unknown>,
): Promise<unknown> {
  const {
    tasks,
    private_turns = [],
    next,
  } = await call('task_list', { ...where, status: 'running', limit: 5 })
  const workers = unique([
    ...tasks.map(({ agent }) => agent ?? 'an agent'),
    ...private_turns.map(() => 'an agent in private'),
    ...(next ? ['others'] : []),
  ])
  if (workers.length === 0) return archive()

  const place = 'under' in where ? 'on this task or under it' : 'in this topic'
  return confirmFirst(
    'Archive during a turn?',
    `Still working ${place}: ${workers.join(', ')}. A reply that comes while it is archived is discarded.`,
    'Archive anyway',
    archive,
  )
}
