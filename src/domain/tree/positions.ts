import type { Reader } from '../../ports/index.js'
import { type Creative, creatives } from './creatives.js'
import type { WorkingSet } from './working-set.js'

/** Siblings start this far apart, so that an insert between two of them moves no other. */
export const POSITION_GAP = 2 ** 20

/** When siblings have to make room, they make at least this much. */
const RESPACED_GAP = 2 ** 10

/** Where among its siblings something goes. With neither, it goes last. */
export interface Anchor {
  readonly after?: Creative
  readonly before?: Creative
}

/** Whether a Creative is already where the anchor, among its own siblings, would put it. */
export async function standsAt(
  tx: Reader,
  creative: Creative,
  { after, before }: Anchor,
): Promise<boolean> {
  if (!after && !before) return true
  const gt = [(after ?? creative).position]
  const next = await creatives.first(tx, { index: 'path', equal: [creative.path], gt })
  return next?.id === (before ?? creative).id
}

/** Free positions for `count` Creatives in a row, among those that have the path. */
export async function makeRoom(
  set: WorkingSet,
  path: string,
  anchor: Anchor,
  count: number,
): Promise<number[]> {
  const siblings = { index: 'path', equal: [path] } as const
  const lt = anchor.before && [anchor.before.position]
  const after =
    anchor.after ?? (await creatives.first(set.tx, { lt, descending: true, ...siblings }))

  if (!after)
    return spread((anchor.before?.position ?? 0) - (count + 1) * POSITION_GAP, POSITION_GAP, count)
  if (!anchor.after && !anchor.before) return spread(after.position, POSITION_GAP, count)

  for (let limit = 8; ; limit *= 8) {
    const following = await creatives.find(set.tx, { ...siblings, gt: [after.position], limit })
    const gapBefore = (sibling: Creative, moved: number) =>
      Math.floor((sibling.position - after.position) / (count + moved + 1))
    const stays = following.findIndex(
      (sibling, moved) => gapBefore(sibling, moved) >= (moved === 0 ? 1 : RESPACED_GAP),
    )
    const bound = following[stays]
    if (!bound && following.length === limit) continue

    const moved = bound ? following.slice(0, stays) : following
    const gap = bound ? gapBefore(bound, stays) : POSITION_GAP
    const positions = spread(after.position, gap, count + moved.length)
    for (const [at, sibling] of moved.entries()) {
      set.edit(sibling).position = after.position + gap * (count + at + 1)
    }
    return positions.slice(0, count)
  }
}

function spread(after: number, gap: number, count: number): number[] {
  return Array.from({ length: count }, (_, at) => after + gap * (at + 1))
}
