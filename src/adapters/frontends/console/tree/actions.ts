import { quoted } from '../../../../domain/core/index.js'
import type { CreativeRow } from '../../../../domain/planning/index.js'
import type { Args } from '../api/calls.js'
import { change } from '../api/live.js'
import { endAttempt } from '../attempts/finished-work.js'
import { tell } from '../parts/toasts.js'

export type Changes = Omit<Args<'creative_update_service'>, 'id'>

/** Tells what was `done`, if that is given, and the server's warnings. */
export async function update(id: number, changes: Changes, done?: string): Promise<void> {
  const { warnings = [] } = await change('creative_update_service', { id, ...changes })
  const told = done ? [done, ...warnings] : warnings
  if (told.length > 0) tell(told.join(' '))
}

export function canComplete({ leaf, state }: CreativeRow): boolean {
  return leaf && state !== 'note' && state !== 'archived'
}

export async function toggleDone({ id, title, state, attempt }: CreativeRow): Promise<void> {
  if (state === 'done') return update(id, { reopen: true })
  return endAttempt({ title, stage: attempt }, 'Complete without it', () => complete(id, title))
}

async function complete(id: number, title: string): Promise<void> {
  const { version, warnings = [] } = await change('creative_update_service', { id, progress: 1 })
  tell([`Completed ${quoted(title)}.`, ...warnings].join(' '), () => undoComplete(id, version))
}

export async function undoComplete(id: number, version: number): Promise<void> {
  const { title, assignee } = await change('creative_undo_complete', { id, version })
  tell(`${quoted(title)} is open again${assignee === null ? '' : `, and ${assignee} has it`}.`)
}

/** A claim cannot take what another has, so one who chooses themselves over that name releases it first. */
export async function takeOver(id: number, version: number): Promise<void> {
  const { results } = await change('creative_batch_service', {
    operations: [
      { action: 'update', id, assignee: 'none', if_version: version },
      { action: 'update', id, assignee: 'me' },
    ],
  })
  const warnings = results.flatMap((result) => result.warnings ?? [])
  if (warnings.length > 0) tell(warnings.join(' '))
}

/** Only one's own additions and removals, so that what another tagged meanwhile stays. */
export async function retag({ id, tags: before }: CreativeRow, typed: string): Promise<void> {
  const wanted = partsOf(typed)
  // A tag may hold a comma, and is then untouched as long as its parts are all still there.
  const isKept = (tag: string) => partsOf(tag).every((part) => wanted.includes(part))
  const add_tags = wanted.filter((tag) => !before.flatMap(partsOf).includes(tag))
  const remove_tags = before.filter((tag) => !isKept(tag))
  if (add_tags.length + remove_tags.length > 0) await update(id, { add_tags, remove_tags })
}

function partsOf(typed: string): string[] {
  return typed
    .split(',')
    .map((tag) => tag.trim())
    .filter(Boolean)
}
