import { step } from '../../../../../domain/core/index.js'
import type { SyncAnswer, SyncDifference } from '../../../../../domain/sync/index.js'
import type { NextStep } from '../../../../../ports/index.js'
import type { SyncRequest } from '../../sync/request.js'

/** The commands that settle what is left. */
export function waysOut(answer: SyncAnswer, path: string, { check }: SyncRequest): NextStep[] {
  const { counts, conflicts, held } = answer
  const sync = (why: string, more: object) => step(why, 'creative_sync', { file: path, ...more })
  const differences = [...conflicts, ...held]
  const has = (...kinds: SyncDifference['kind'][]) =>
    differences.some(({ kind }) => kinds.includes(kind))
  const doubt = conflicts.find(({ kind }) => kind === 'doubtful')
  const [candidate] = doubt?.candidates ?? []

  return [
    check && counts.tree_changes + counts.file_changes > 0 && sync('Bring them in step', {}),
    candidate &&
      sync(`If line ${doubt?.line} is [${candidate.id}]`, {
        same: `${doubt?.line}=${candidate.id}`,
      }),
    has('both_changed', 'cycle', 'doubtful', 'unticked', 'earlier_text', 'behind') &&
      sync('If the file is right', { take: 'file' }),
    has('both_changed', 'cycle', 'refused', 'earlier_text', 'behind', 'line_gone') &&
      sync('If the tree is right', { take: 'tree' }),
    has('line_gone') &&
      sync('If those lines were deleted on purpose, archive their tasks', { prune: true }),
    has('moved_out', 'trashed') &&
      sync('Remove the lines of tasks that have left', { prune: true }),
  ].filter((one) => typeof one === 'object')
}
