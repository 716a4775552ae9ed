import { PleachError } from '../../ports/index.js'
import { quoted, type Scope, step } from '../core/index.js'
import type { PlanFile, Reading } from '../planning/index.js'
import { type CheckedEdits, checkEdits } from './apply/check.js'
import type { SyncInput } from './input.js'
import { type Merge, type MergeInput, mergePlan } from './merge/index.js'
import { firstStart, laterStart } from './start.js'
import { findTie, requireWholeTie, requireWritable, type SeenTie } from './ties/find.js'
import type { FirstFooting } from './ties/first-footing.js'
import { loadTie, type StoredTie } from './ties/stored.js'
import type { Tie } from './ties/tables.js'
import { loadPlanTree, type PlanTree } from './tree-side.js'

/** All that a sync is going to do, worked out without a write. */
export interface Prepared extends CheckedEdits {
  readonly input: SyncInput
  /** None for a first sync. */
  readonly stored: StoredTie | undefined
  readonly reading: Reading
  readonly footing: FirstFooting
  readonly file: PlanFile
  readonly merge: Merge
}

export async function prepareSync(scope: Scope, input: SyncInput): Promise<Prepared> {
  refuseContradictions(input)
  const seen = await tieOf(scope, input)
  const stored = seen && (await loadTie(scope.tx, requireWritable(seen)))
  if (seen && stored) refuseOtherId(input, seen, stored)
  const take = stored && input.markdown === undefined ? takeForNoText(input) : input.take

  const given = {
    inOrder: input.in_order ?? stored?.tie.in_order ?? false,
    allTasks: input.all_tasks ?? stored?.tie.all_tasks ?? false,
  }
  if (stored && !isAsTied(stored.tie, input.file, given)) await requireWholeTie(scope, stored.tie)

  const { file, since, reading, footing, base } = stored
    ? await laterStart(scope, input, given, stored)
    : await firstStart(scope, input, given)

  const knownIds = base.items.map(({ id }) => id)
  const tree = await loadPlanTree(scope, footing, stored?.tie.id, knownIds)
  const { prune } = input
  const same = input.same && new Map(input.same.map(({ line, id }) => [line, id]))
  const options = { inOrder: reading.inOrder, take, prune, same, since }
  const merged = await mergeChecked(scope, tree, { file, tree: tree.side, base, options })
  return { input, stored, reading, footing, file, ...merged }
}

/** What the tree refuses is a conflict like any other, so `take: tree` settles it, in a second merge. */
async function mergeChecked(
  scope: Scope,
  tree: PlanTree,
  input: MergeInput,
): Promise<CheckedEdits & { merge: Merge }> {
  const { options } = input
  const merge = await mergePlan(input)
  const checked = await checkEdits(scope, tree, merge.edits, options.take)
  if (options.take !== 'tree' || checked.refused.size === 0 || options.refused)
    return { ...checked, merge }

  const refused = [...checked.refused.keys()]
  return mergeChecked(scope, tree, { ...input, options: { ...options, refused } })
}

/** Whether it leaves the tree, and which file is read and how, as they are. */
export function changesOnlyFile({ input, stored, reading, allowed }: Prepared): boolean {
  return allowed.length === 0 && stored !== undefined && isAsTied(stored.tie, input.file, reading)
}

function isAsTied(tie: Tie, file: string, { inOrder, allTasks }: Reading): boolean {
  return tie.file === file && tie.in_order === inOrder && tie.all_tasks === allTasks
}

async function tieOf(scope: Scope, input: SyncInput): Promise<SeenTie | undefined> {
  const { renamed_from, repository, id } = input
  const own = await findTie(scope, input, id)
  if (own || renamed_from === undefined) return own
  return findTie(scope, { file: renamed_from, repository }, id)
}

function refuseContradictions({ id, parent_id, prune, markdown }: SyncInput): void {
  if (id !== undefined && parent_id !== undefined) {
    throw new PleachError(
      'invalid',
      'Give id to tie the file to a subtree that is there, or parent_id to import it; not both.',
    )
  }
  if (prune && markdown === undefined) {
    throw new PleachError(
      'invalid',
      "Without the file's text, prune would archive every task. Give the text as markdown.",
    )
  }
}

/** As an empty file, it would get a text of the new tasks alone, to be saved over the real one. */
function takeForNoText({ file, id, take }: SyncInput): 'tree' {
  if (take === 'tree' || (take === undefined && id !== undefined)) return 'tree'
  throw new PleachError(
    'invalid',
    `${quoted(file)} is tied already, so give its text as markdown. If there is no such file, take: "tree" writes it anew.`,
  )
}

function refuseOtherId({ id, file }: SyncInput, seen: SeenTie, { tie, tops }: StoredTie): void {
  if (id === undefined || id === tie.home_id || tops.some((top) => top.creative_id === id)) return
  throw new PleachError(
    'conflict',
    `${quoted(file)} is tied to Creative ${seen.tops[0]?.id} already, not to ${id}. Leave id out, or untie the file first (--untie).`,
    { next: [step('Untie it', 'sync_untie', { file })] },
  )
}
