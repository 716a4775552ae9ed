import { quoted } from '../../../../domain/core/index.js'
import type { CreativeRow } from '../../../../domain/planning/index.js'
import { type Args, call } from '../api/calls.js'
import { change } from '../api/live.js'
import { tell } from '../parts/toasts.js'

export type Changes = Omit<Args<'creative_update_service'>, 'id'>

export async function update(id: number, changes: Changes): Promise<void> {
  const { warnings = [] } = await change('creative_update_service', { id, ...changes })
  if (warnings.length > 0) tell(warnings.join(' '))
}

export function canComplete({ leaf, state }: CreativeRow): boolean {
  return leaf && state !== 'note' && state !== 'archived'
}

export async function toggleDone({ id, title, state }: CreativeRow): Promise<void> {
  if (state === 'done') return update(id, { reopen: true })
  const { warnings = [] } = await change('creative_update_service', { id, progress: 1 })
  tell([`Completed ${quoted(title)}.`, ...warnings].join(' '), () => update(id, { reopen: true }))
}

export async function remove({ id, title }: CreativeRow): Promise<void> {
  await change('creative_batch_service', { operations: [{ action: 'delete', id }] })
  tell(`Put ${quoted(title)} in the trash.`, () => change('creative_undelete', { id }))
}

/** Only one's own additions and removals, so that what another tagged meanwhile stays. */
export async function retag({ id, tags: before }: CreativeRow, typed: string): Promise<void> {
  const wanted = typed
    .split(',')
    .map((tag) => tag.trim())
    .filter(Boolean)
  const { tags: now, version } = await call('creative_detail', { id })
  const kept = now.filter((tag) => wanted.includes(tag) || !before.includes(tag))
  const added = wanted.filter((tag) => !before.includes(tag) && !now.includes(tag))
  await update(id, { tags: [...kept, ...added].join(','), if_version: version })
}
