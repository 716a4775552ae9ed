import { unmoved } from '../../core/index.js'
import { anchorsIn, append, type List, sameList } from './lists.js'

/**
 * The order with the moves of both sides, or none if they contradict each other. The three lists
 * hold the same items. A moved item goes after the nearest item that neither side moved.
 */
export function mergeMoves(base: List, file: List, tree: List): List | undefined {
  const [keptByFile, keptByTree] = [unmoved(base, file), unmoved(base, tree)]
  const fixed = new Set(base.filter((id) => keptByFile.has(id) && keptByTree.has(id)))
  const [inFile, inTree] = [anchorsIn(file, fixed), anchorsIn(tree, fixed)]

  const gaps = new Map<number, number[]>()
  for (const [id, anchor] of inFile) {
    const other = inTree.get(id) ?? 0
    if (!keptByFile.has(id) && !keptByTree.has(id) && anchor !== other) return undefined
    append(gaps, keptByFile.has(id) ? other : anchor, id)
  }

  const [byBase, byFile, byTree] = [comparerOf(base), comparerOf(file), comparerOf(tree)]
  // Of two items, the side that turned them round has its way.
  const compare = (one: number, other: number): number =>
    byFile(one, other) === byBase(one, other) ? byTree(one, other) : byFile(one, other)
  const merged = [0, ...fixed]
    .flatMap((id) => [id, ...(gaps.get(id)?.sort(compare) ?? [])])
    .slice(1)

  // A move that passed only what the other side moved can vanish without a trace.
  const inBase = anchorsIn(base, fixed)
  const byMerged = comparerOf(merged)
  const keepsMovesOf = (side: List, anchors: ReadonlyMap<number, number>): boolean =>
    side.every((id, index) => {
      const next = side[index + 1]
      if (next === undefined || byBase(id, next) < 0) return true
      const isSlight = [id, next].every((one) => anchors.get(one) === inBase.get(one))
      return !isSlight || byMerged(id, next) < 0
    })

  const isSound = keepsMovesOf(file, inFile) && keepsMovesOf(tree, inTree)
  return isSound && !sameList(merged, base) ? merged : undefined
}

function comparerOf(list: List): (one: number, other: number) => number {
  const places = new Map(list.map((id, place) => [id, place]))
  return (one, other) => Math.sign((places.get(one) ?? 0) - (places.get(other) ?? 0))
}
