import type { Preview } from '../commands/command.js'
import { LIMITS } from '../commands/limits.js'
import type { Scope } from '../commands/scope.js'
import { groupBy, unique } from '../storage/collections.js'
import { counted, quoted } from '../text/words.js'
import { titleOf } from '../tree/creatives.js'
import { type Seen, seeIds } from '../tree/seen.js'
import type { Operation } from './operations.js'
import { standInId } from './refs.js'

type Known = ReadonlyMap<number, Seen>

interface Placed {
  readonly operation: Operation
  /** The parent that it puts something under: 0 for the top level. */
  readonly destination: number | undefined
}

export async function previewBatch(
  scope: Scope,
  operations: readonly Operation[],
): Promise<Preview> {
  const named = await seeIds(scope, operations.flatMap(namedIds))
  const placed = placeAll(operations, named)
  const unnamed = placed.flatMap(({ destination }) =>
    destination && !named.has(destination) ? [destination] : [],
  )
  const known = new Map([...named, ...(await seeIds(scope, unnamed))])
  const nameOf = (id: number) => {
    const maker = operations[standInId(0) - id]
    if (maker?.action === 'create') return `the new ${quoted(titleOf(maker.description ?? 'link'))}`
    const seen = known.get(id)
    return seen ? `[${id}] ${quoted(seen.content.title)}` : `[${id}]`
  }
  const counts = [...groupBy(operations, ({ action }) => action)].map(
    ([action, all]) => `${action} ${all.length}`,
  )

  return {
    summary: `A batch of ${counted(operations.length, 'operation')}: ${counts.join(', ')}.`,
    lines: placed.map((one) => lineOf(one, nameOf, known)),
    creative_ids: unique(placed.flatMap((one) => touchedIds(one, known))),
    facts: placed.flatMap((one) => factsOf(one, known)),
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
  ].filter((id) => id !== undefined)
}

/** Follows the batch's own moves and deletes, since they change what "beside a sibling" means. */
function placeAll(operations: readonly Operation[], known: Known): Placed[] {
  const parents = new Map([...known].map(([id, { node }]) => [id, node.parent_id]))

  const destinationOf = (operation: Operation): number | undefined => {
    if (operation.action === 'delete') return undefined
    const { parent_id, after_id, before_id } = operation
    if (parent_id !== undefined) return known.get(parent_id)?.content.id ?? parent_id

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
    return { operation, destination }
  })
}

function touchedIds({ operation, destination }: Placed, known: Known): number[] {
  const subject = operation.action === 'create' ? undefined : known.get(operation.id)
  const content = operation.action === 'update' ? subject?.content : undefined
  // What the batch itself creates lies under something else that it touches.
  const isNew = destination !== undefined && destination > standInId(LIMITS.batch.max)
  return [subject?.node.id, content?.id, isNew ? undefined : destination].filter(
    (id) => id !== undefined,
  )
}

function factsOf({ operation, destination }: Placed, known: Known): string[] {
  const place = `under ${destination}`
  if (operation.action === 'create') return [place]

  const { node, content } = known.get(operation.id) ?? {}
  const children = operation.action === 'delete' ? node?.children : ''
  return [place, `${operation.id} at ${node?.version} ${content?.version} ${children}`]
}

function lineOf(
  { operation, destination }: Placed,
  named: (id: number) => string,
  known: Known,
): string {
  const blockers = operation.action === 'delete' ? undefined : operation.blocked_by?.map(named)
  const place =
    destination === undefined
      ? ''
      : destination === 0
        ? 'at the top level'
        : `under ${named(destination)}`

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
      const changes = [
        description !== undefined && `replace its text with ${quoted(description)}`,
        progress !== undefined && 'complete it',
        (parent_id ?? after_id ?? before_id) !== undefined && `move it ${place}`.trimEnd(),
        ...settingsOf({ ...others, blocked_by: blockers }),
      ]
      return `${action} ${named(id)}: ${changes.filter(Boolean).join(', ')}`
    }
    case 'delete':
      return `delete ${named(operation.id)}${known.get(operation.id)?.node.children ? '; its children move up' : ''}`
  }
}

function settingsOf(
  fields: Record<string, string | number | boolean | string[] | undefined>,
): string[] {
  return Object.entries(fields).flatMap(([key, value]) =>
    value === undefined ? [] : `set ${key} to ${quoted(String(value), 200)}`,
  )
}
