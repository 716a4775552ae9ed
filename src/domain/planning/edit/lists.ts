import { PleachError } from '../../../ports/index.js'
import {
  checkLimit,
  field,
  type InputOf,
  LIMITS,
  quoted,
  unique,
  type WriteScope,
} from '../../core/index.js'
import { type Creative, hasAnyTag, retag, seeIds, tagsAfter } from '../../tree/index.js'
import { requireBlockers, requireNewBlockers } from './blocked-by.js'

/** These change a list without naming all of it, so they drop nothing that another has added. */
export const listFields = () => ({
  add_tags: field.nameList('Tags to add', LIMITS.tags).optional(),
  remove_tags: field.nameList('Tags to drop', LIMITS.tags).optional(),
  add_blockers: field.idList('To add: "12,45"', LIMITS.blockers, 0).optional(),
  remove_blockers: field.idList('To drop: "12"', LIMITS.blockers, 0).optional(),
})

interface ListEdits extends InputOf<ReturnType<typeof listFields>> {
  readonly tags?: readonly string[]
  readonly blocked_by?: readonly number[]
}

export async function editTags(
  { tx }: WriteScope,
  creative: Creative,
  { tags, add_tags: added = [], remove_tags: removed = [] }: ListEdits,
): Promise<void> {
  if (added.length + removed.length === 0) return tags && retag(tx, creative, tags)
  if (tags) throw wholeAndPart('tags', 'add_tags and remove_tags')

  const twice = added.find((tag) => hasAnyTag({ tags: removed }, [tag]))
  if (twice !== undefined) throw addedAndRemoved(`The tag ${quoted(twice)}`)

  const wanted = tagsAfter(creative.tags, added, removed)
  checkLimit(LIMITS.tags, `Creative ${creative.id}`, wanted.length)
  await retag(tx, creative, wanted)
}

export async function editBlockers(
  scope: WriteScope,
  creative: Creative,
  { blocked_by, add_blockers = [], remove_blockers = [] }: ListEdits,
): Promise<void> {
  const held = creative.blocked_by
  if (add_blockers.length + remove_blockers.length === 0) {
    if (blocked_by) creative.blocked_by = await requireBlockers(scope, blocked_by, held)
    return
  }
  if (blocked_by) throw wholeAndPart('blocked_by', 'add_blockers and remove_blockers')

  const added = await requireNewBlockers(scope, add_blockers, held)
  // One that the caller cannot see stays, and the answer is the same as if it were not there.
  const removed = [...(await seeIds(scope, remove_blockers)).values()].map(
    ({ content }) => content.id,
  )
  const twice = added.find((id) => removed.includes(id))
  if (twice !== undefined) throw addedAndRemoved(`The blocker ${twice}`)

  const kept = held.filter((id) => !removed.includes(id))
  const wanted = unique([...kept, ...added])
  if (wanted.length > kept.length) {
    const visible = await seeIds(scope, wanted)
    checkLimit(LIMITS.blockers, `Creative ${creative.id}`, visible.size)
  }
  if (wanted.join() !== held.join()) creative.blocked_by = wanted
}

function wholeAndPart(whole: string, parts: string): PleachError {
  return new PleachError(
    'invalid',
    `Give ${whole}, which is the whole list, or ${parts}; not both.`,
  )
}

function addedAndRemoved(what: string): PleachError {
  return new PleachError('invalid', `${what} is both added and removed. Name it once.`)
}
