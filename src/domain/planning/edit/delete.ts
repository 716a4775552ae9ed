import { isInbox, isWithin } from '../../access/index.js'
import {
  defineCommand,
  field,
  formatNumber,
  type InputOf,
  type WriteScope,
} from '../../core/index.js'
import { lostReplyWarnings } from '../../dispatch/index.js'
import {
  descendantsOf,
  mayWriteAll,
  nodeAt,
  requireSeen,
  saveTree,
  see,
  trashCreative,
  trashSubtree,
  WorkingSet,
} from '../../tree/index.js'
import { type Freed, freedBy } from './freed.js'
import { tellHolders } from './tell-holder.js'

export interface Deleted {
  readonly success: true
  readonly id: number
  readonly title: string
  /** With `subtree`: how many went to the trash under it. */
  readonly descendant_count?: number
  readonly freed?: Freed
  readonly warnings?: readonly string[]
}

export const deleteFields = () => ({
  id: field.id('The Creative'),
  subtree: field.flag('Also delete all that is under it').optional(),
})

export type DeleteInput = InputOf<ReturnType<typeof deleteFields>>

export async function deleteCreative(
  scope: WriteScope,
  { id, subtree = false }: DeleteInput,
): Promise<Deleted> {
  const seen = await requireSeen(scope, id)
  const top = nodeAt(seen, 'write')
  const lost = await lostReplyWarnings(scope, ({ creative }) =>
    subtree ? isWithin(creative, top) : creative.id === top.id,
  )
  const set = new WorkingSet(scope)
  await (subtree ? trashSubtree : trashCreative)(scope, set, top)
  await saveTree(set)

  const deleted = subtree ? set.all().filter((row) => isWithin(set.before(row) ?? row, top)) : [top]
  await tellHolders(
    scope,
    deleted.map((row) => set.before(row) ?? row),
    'deleted',
  )
  const { freed, warnings } = await freedBy(set, new Set(deleted.map((row) => row.id)))
  return {
    success: true,
    id,
    title: seen.content.title,
    ...(subtree && { descendant_count: deleted.length - 1 }),
    ...(warnings.length > 0 && { freed }),
    ...(warnings.length + lost.length > 0 && { warnings: [...warnings, ...lost] }),
  }
}

/** What follows the title of a subtree's top. */
export function andBelow({ descendant_count }: { descendant_count?: number }): string {
  return descendant_count ? ` and the ${formatNumber(descendant_count)} under it` : ''
}

export const subtreeCommand = defineCommand({
  name: 'creative_subtree',
  description: 'Count what lies under a Creative, and say whether you may delete it whole.',
  reach: 'direct',
  grows: [{ with: 'target', why: 'It counts what the caller may read under the Creative.' }],
  input: () => ({ id: field.id('The Creative') }),
  kind: 'read',
  async run({ id }, scope) {
    const { node } = await requireSeen(scope, id)
    const below = await descendantsOf(scope.tx, node)
    const mayDelete = !scope.readOnly && !isInbox(node)
    return {
      descendant_count: (await see(scope, below)).length,
      may_delete: mayDelete && (await mayWriteAll(scope, [node, ...below])),
    }
  },
})
