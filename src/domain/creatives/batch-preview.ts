import type { Preview } from '../commands/command.js'
import type { Scope } from '../commands/scope.js'
import { groupBy, unique } from '../storage/collections.js'
import { counted, quoted } from '../text/words.js'
import { titleOf } from '../tree/creatives.js'
import { type Seen, seeIds } from '../tree/seen.js'
import type { Operation } from './operations.js'

type Known = ReadonlyMap<number, Seen>

export async function previewBatch(
  scope: Scope,
  operations: readonly Operation[],
): Promise<Preview> {
  const known = await seeIds(scope, operations.flatMap(namedIds))
  const counts = [...groupBy(operations, ({ action }) => action)].map(
    ([action, all]) => `${action} ${all.length}`,
  )

  return {
    summary: `A batch of ${counted(operations.length, 'operation')}: ${counts.join(', ')}.`,
    lines: operations.map((operation) => lineOf(operation, known)),
    creative_ids: unique(operations.flatMap((operation) => touchedIds(operation, known))),
    facts: operations.flatMap((operation) => factsOf(operation, known)),
  }
}

function namedIds(operation: Operation): number[] {
  if (operation.action === 'delete') return [operation.id]
  const subject = operation.action === 'create' ? operation.origin_id : operation.id
  return [subject, operation.parent_id, operation.after_id, operation.before_id].filter(
    (id) => id !== undefined,
  )
}

/** The parent that an operation puts something under: 0 for the top level. */
function destinationOf(operation: Operation, known: Known): number | undefined {
  if (operation.action === 'delete') return undefined
  const { parent_id, after_id, before_id } = operation
  if (parent_id !== undefined) return parent_id === 0 ? 0 : known.get(parent_id)?.content.id

  const siblingId = after_id ?? before_id
  if (siblingId !== undefined) return known.get(siblingId)?.node.parent_id
  return operation.action === 'create' ? 0 : undefined
}

function touchedIds(operation: Operation, known: Known): number[] {
  const subject = operation.action === 'create' ? undefined : known.get(operation.id)
  const content = operation.action === 'update' ? subject?.content : undefined
  return [subject?.node.id, content?.id, destinationOf(operation, known)].filter(
    (id) => id !== undefined,
  )
}

function factsOf(operation: Operation, known: Known): string[] {
  const destination = `under ${destinationOf(operation, known)}`
  if (operation.action === 'create') return [destination]

  const { node, content } = known.get(operation.id) ?? {}
  const children = operation.action === 'delete' ? node?.children : ''
  return [destination, `${operation.id} at ${node?.version} ${content?.version} ${children}`]
}

function lineOf(operation: Operation, known: Known): string {
  const named = (id: number) => {
    const seen = known.get(id)
    return seen ? `[${id}] ${quoted(seen.content.title)}` : `[${id}]`
  }
  const destination = destinationOf(operation, known)
  const place =
    destination === undefined
      ? ''
      : destination === 0
        ? 'at the top level'
        : `under ${named(destination)}`

  switch (operation.action) {
    case 'create': {
      const { description = '', origin_id } = operation
      const what =
        origin_id === undefined ? quoted(titleOf(description)) : `a link to ${named(origin_id)}`
      return `create ${what} ${place}`.trimEnd()
    }
    case 'update': {
      const { action, id, description, progress, parent_id, after_id, before_id, ...others } =
        operation
      const changes = [
        description !== undefined && `replace its text with ${quoted(description)}`,
        progress !== undefined && 'complete it',
        (parent_id ?? after_id ?? before_id) !== undefined && `move it ${place}`.trimEnd(),
        ...Object.entries(others).map(([key, value]) => `set ${key} to ${quoted(String(value))}`),
      ]
      return `${action} ${named(id)}: ${changes.filter(Boolean).join(', ')}`
    }
    case 'delete':
      return `delete ${named(operation.id)}${known.get(operation.id)?.node.children ? '; its children move up' : ''}`
  }
}
