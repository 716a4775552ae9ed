import { counted, groupBy, type Preview, quoted, type Scope, unique } from '../../core/index.js'
import { seeIds, type Seen, titleOf } from '../../tree/index.js'
import { previewSubtrees, type SubtreesPreview } from './delete-preview.js'
import type { Operation } from './operations.js'
import { isStandIn, standInId } from './refs.js'

type Known = ReadonlyMap<number, Seen>

interface Placed {
  readonly operation: Operation
  /** The parent that it puts something under: 0 for the top level. */
  readonly destination: number | undefined
  /** What an update edits: its subject, or the origin of a link. */
  readonly contentId: number | undefined
}

export async function previewBatch(
  scope: Scope,
  operations: readonly Operation[],
): Promise<Preview> {
  const named = await seeIds(scope, operations.flatMap(namedIds))
  const placed = placeAll(operations, named)
  const unnamed = placed
    .flatMap(({ destination, contentId }) => [destination ?? 0, contentId ?? 0])
    .filter((id) => id !== 0 && !named.has(id))
  const known = new Map([...named, ...(await seeIds(scope, unnamed))])
  const nameOf = (id: number): string => {
    const maker = operations[standInId(0) - id]
    if (maker?.action === 'create') {
      const { origin_id, description = '' } = maker
      if (origin_id === undefined) return `the new ${quoted(titleOf(description))}`
      return isStandIn(origin_id) ? 'a new link' : `the new link to ${nameOf(origin_id)}`
    }
    const seen = known.get(id)
    return seen ? `[${id}] ${quoted(seen.content.title)}` : `[${id}]`
  }
  const subtrees = await previewSubtrees(scope, operations, known)
  const counts = [...groupBy(operations, ({ action }) => action)].map(
    ([action, all]) => `${action} ${all.length}`,
  )

  return {
    summary: `A batch of ${counted(operations.length, 'operation')}: ${counts.join(', ')}.`,
    lines: placed.map((one) => lineOf(one, nameOf, known, subtrees)),
    creative_ids: unique([...placed.flatMap((one) => touchedIds(one)), ...subtrees.sharedIds]),
    facts: [...placed.flatMap((one) => factsOf(one, known)), ...subtrees.facts],
  }
}

function namedIds(operation: Operation): number[] {
  if (operation.action === 'delete') return [operation.id]
  const subject = operation.action === 'create' ? operation.origin_id : operation.id
  return [
    subject,
    operation.parent_id,
    operation.after_id,
    operation.before_id,
    ...(operation.blocked_by ?? []),
    ...(operation.action === 'update'
      ? [operation.add_blockers, operation.remove_blockers].flat()
      : []),
  ].filter((id) => id !== undefined)
}

/** Follows the batch's own moves and deletes, since they change what "beside a sibling" means. */
function placeAll(operations: readonly Operation[], known: Known): Placed[] {
  const parents = new Map([...known].map(([id, { node }]) => [id, node.parent_id]))

  // A ref may name a link that the batch makes, and so lead to something that exists already.
  const contentOf = (id: number): number => {
    const index = standInId(0) - id
    const maker = operations[index]
    const origin = maker?.action === 'create' ? maker.origin_id : undefined
    if (origin !== undefined && (origin > id || !isStandIn(origin))) return contentOf(origin)
    return known.get(id)?.content.id ?? id
  }

  const destinationOf = (operation: Operation): number | undefined => {
    if (operation.action === 'delete') return undefined
    const { parent_id, after_id, before_id } = operation
    if (parent_id !== undefined) return contentOf(parent_id)

    const siblingId = after_id ?? before_id
    if (siblingId !== undefined) return parents.get(siblingId)
    return operation.action === 'create' ? 0 : undefined
  }

  return operations.map((operation, index) => {
    const destination = destinationOf(operation)
    if (operation.action === 'create' && destination !== undefined)
      parents.set(standInId(index), destination)
    if (operation.action === 'update' && destination !== undefined)
      parents.set(operation.id, destination)

    if (operation.action === 'delete') {
      const above = parents.get(operation.id)
      for (const [id, parent] of parents) {
        if (parent === operation.id && above !== undefined) parents.set(id, above)
      }
    }
    const contentId = operation.action === 'update' ? contentOf(operation.id) : undefined
    return { operation, destination, contentId }
  })
}

/** What the batch itself creates is left out: it lies under something else that it touches. */
function touchedIds({ operation, destination, contentId }: Placed): number[] {
  const subjectId = operation.action === 'create' ? undefined : operation.id
  return [subjectId, contentId, destination]
    .filter((id) => id !== undefined)
    .filter((id) => !isStandIn(id))
}

function factsOf({ operation, destination, contentId }: Placed, known: Known): string[] {
  const place = `under ${destination}`
  if (operation.action === 'create') return [place]

  const node = known.get(operation.id)?.node
  const content = (known.get(operation.id) ?? known.get(contentId ?? 0))?.content
  const children = operation.action === 'delete' ? node?.children : ''
  return [place, `${operation.id} at ${node?.version} ${content?.version} ${children}`]
}

function lineOf(
  { operation, destination }: Placed,
  named: (id: number) => string,
  known: Known,
  subtrees: SubtreesPreview,
): string {
  const blockers = operation.action === 'delete' ? undefined : operation.blocked_by?.map(named)
  const place = placeText(destination, named)

  switch (operation.action) {
    case 'create': {
      const { description = '', origin_id, progress, tags, note, priority } = operation
      const what =
        origin_id === undefined ? quoted(titleOf(description)) : `a link to ${named(origin_id)}`
      const state = settingsOf({
        progress: progress || undefined,
        tags,
        note,
        priority,
        blocked_by: blockers,
      }).join(', ')
      return `create ${what} ${place}`.trimEnd() + (state && `: ${state}`)
    }
    case 'update': {
      const { action, id, description, progress, parent_id, after_id, before_id, ...others } =
        operation
      const { add_tags, remove_tags, add_blockers, remove_blockers, ...settings } = others
      const changes = [
        description !== undefined && `replace its text with ${quoted(description)}`,
        progress !== undefined && 'complete it',
        (parent_id ?? after_id ?? before_id) !== undefined && `move it ${place}`.trimEnd(),
        add_tags?.length && `add the tags ${add_tags.map((tag) => quoted(tag)).join(', ')}`,
        remove_tags?.length &&
          `remove the tags ${remove_tags.map((tag) => quoted(tag)).join(', ')}`,
        add_blockers?.length && `make it wait for ${add_blockers.map(named).join(', ')}`,
        remove_blockers?.length && `stop it waiting for ${remove_blockers.map(named).join(', ')}`,
        ...settingsOf({ ...settings, blocked_by: blockers }),
      ]
      return `${action} ${named(id)}: ${changes.filter(Boolean).join(', ')}`
    }
    case 'delete': {
      if (operation.subtree)
        return `delete ${named(operation.id)}${subtrees.extentOf(operation.id)}`
      const hasChildren = known.get(operation.id)?.node.children
      return `delete ${named(operation.id)}${hasChildren ? '; its children move up' : ''}`
    }
  }
}

function placeText(destination: number | undefined, named: (id: number) => string): string {
  if (destination === undefined) return ''
  return destination === 0 ? 'at the top level' : `under ${named(destination)}`
}

function settingsOf(
  fields: Record<string, string | number | boolean | string[] | undefined>,
): string[] {
  return Object.entries(fields).flatMap(([key, value]) =>
    value === undefined ? [] : `set ${key} to ${quoted(String(value), 200)}`,
  )
}
