import { fileChanges, treeChanges } from './changes.js'
import { refuseCycles } from './cycles.js'
import { differencesOf } from './differences.js'
import { editsOf } from './edits.js'
import { gather } from './gather.js'
import { giveWay } from './give-way.js'
import { nextFollows } from './in-order.js'
import { nextBase } from './next-base.js'
import { mergeOrders } from './order.js'
import type { Applied, Merge, Outcome } from './outcome.js'
import { addNewCreatives, addNewLines, archiveGone, markLeavers, removeLines } from './presence.js'
import { resultOf } from './result.js'
import { followWriting, rewrite } from './rewrite.js'
import type { MergeInput } from './sides.js'
import { mergeTies, mergeValues } from './verdicts.js'

/** Merges a file and a tree, given what the last sync saw. It changes none of them. */
export async function mergePlan(input: MergeInput): Promise<Merge> {
  const plan = gather(input)
  const { prune, take } = input.options

  mergeValues(plan)
  addNewLines(plan)
  addNewCreatives(plan)
  markLeavers(plan)
  mergeTies(plan)
  giveWay(plan)
  refuseCycles(plan)
  if (prune) archiveGone(plan)
  if (prune || take === 'tree') removeLines(plan)
  const orders = mergeOrders(plan)

  const written = await rewrite(plan, orders, input.file)
  followWriting(plan, written)
  const follows = nextFollows(plan, orders, written)
  const edits = editsOf(plan, orders, follows)

  const conclude = (applied: Applied): Outcome => {
    const result = resultOf({ plan, orders, written, follows, edits }, applied)
    return {
      base: nextBase(input, result),
      treeChanges: treeChanges(result),
      fileChanges: written.file === input.file ? [] : fileChanges(result),
      ...differencesOf(result),
    }
  }
  return { file: written.file, edits, conclude }
}
