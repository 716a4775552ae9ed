import { isoTime, type Scope, shorten } from '../../core/index.js'
import { newestOf, NOTICE, SYSTEM, topicNamed } from '../../topics/index.js'
import { type Creative, editsSince, lastWriteOf } from '../../tree/index.js'
import { HAD } from '../edit/tell-holder.js'
import { loadEntryOf } from '../read/history-entries.js'
import { deedsOf, showsNothing } from '../read/history-words.js'

const TEXT_LENGTH = 160
const NOTICES_READ = 50

/** What another did to one of the caller's tasks. */
export interface Change {
  /** The task, while it is still the caller's. */
  readonly id?: number
  readonly at: string
  readonly text: string
}

/** For an agent: the newest of what others did to its tasks since its last write. */
export async function changesOf(
  scope: Scope,
  own: Promise<readonly Creative[]>,
  most: number,
): Promise<Change[]> {
  const since = scope.actor.kind === 'agent' ? await lastWriteOf(scope) : undefined
  if (since === undefined) return []

  const found = await Promise.all([editsOf(scope, own, since), lossesOf(scope, since)])
  return found
    .flat()
    .sort((a, b) => Date.parse(b.at) - Date.parse(a.at))
    .slice(0, most)
    .map((change) => ({ ...change, text: shorten(change.text, TEXT_LENGTH) }))
}

async function editsOf(
  scope: Scope,
  own: Promise<readonly Creative[]>,
  since: number,
): Promise<Change[]> {
  const all = await Promise.all((await own).map((task) => editsSince(scope.tx, task, since)))
  const edits = all.flat().filter(({ actor_id }) => actor_id !== scope.actor.id)
  const entryOf = await loadEntryOf(scope, edits)
  return edits.flatMap((edit) => {
    const entry = entryOf(edit)
    if (showsNothing(entry)) return []
    const text = `${entry.actor ?? 'pleach'} ${deedsOf(entry).join(', ')}`
    return { id: edit.creative_id, at: entry.at, text }
  })
}

/** No index has the tasks that were once an actor's, but each loss left it a notice. */
async function lossesOf({ tx, actor }: Scope, since: number): Promise<Change[]> {
  const system = actor.limitedBy ? undefined : await topicNamed(tx, actor.inbox_id, SYSTEM)
  if (!system) return []

  const notices = await newestOf(
    tx,
    { topic_id: system.id, audience: NOTICE },
    undefined,
    NOTICES_READ,
  )
  return notices
    .filter(({ created_at, head }) => created_at >= since && head.endsWith(HAD))
    .map(({ created_at, head }) => ({ at: isoTime(created_at), text: head }))
}
