import type { CreativeDetail } from '../../../../domain/planning/index.js'
import { mayEdit } from './marks.js'

// These leave out the choices that are plainly no use. The server decides, and finds longer cycles.

export function canBlock(blocker: CreativeDetail, waiting: CreativeDetail): boolean {
  return (
    !blocker.note &&
    !waiting.blocked_by?.includes(contentId(blocker)) &&
    !blocker.blocked_by?.includes(contentId(waiting)) &&
    !isWithin(blocker, contentId(waiting)) &&
    !isWithin(waiting, contentId(blocker))
  )
}

export function canHold(parent: CreativeDetail, moved: CreativeDetail): boolean {
  return (
    mayEdit(parent) && contentId(parent) !== moved.parent_id && !isWithin(parent, contentId(moved))
  )
}

function isWithin(inner: CreativeDetail, topId: number): boolean {
  return contentId(inner) === topId || inner.ancestors.some(({ id }) => id === topId)
}

function contentId({ id, origin_id }: CreativeDetail): number {
  return origin_id ?? id
}
