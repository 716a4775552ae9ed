import { actorsById } from '../../access/index.js'
import {
  byId,
  counted,
  groupBy,
  isRecord,
  type JsonObject,
  LIMITS,
  type Preview,
  quoted,
  type Scope,
  shorten,
  toJson,
  unique,
} from '../../core/index.js'
import {
  descriptions,
  isFinished,
  loadHolders,
  seeIds,
  type Seen,
  titleOf,
} from '../../tree/index.js'
import { previewSubtrees, type SubtreesPreview } from './delete-preview.js'
import type { Operation } from './operations.js'
import { ID_KEYS, isStandIn, standInId } from './refs.js'
import { newText, textChange } from './text-change.js'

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
  const touched = new Set(placed.flatMap((one) => touchedIds(one)))
  const nameOf = (id: number): string => {
    const maker = operations[standInId(0) - id]
    if (maker?.action === 'create') {
      const { origin_id, description = '' } = maker
      if (origin_id === undefined) return `the new ${quoted(titleOf(description), LIMITS.name.max)}`
      return isStandIn(origin_id) ? 'a new link' : `the new link to ${nameOf(origin_id)}`
    }
    // The approver may read all that is touched, but perhaps not a blocker or an origin.
    const seen = touched.has(id) ? known.get(id) : undefined
    return seen ? `[${id}] ${quoted(seen.content.title)}` : `[${id}]`
  }
  const subtrees = await previewSubtrees(scope, operations, known)
  const oldTexts = await replacedTexts(scope, placed, known)
  const holderNote = await loadHolderNotes(scope, known)
  const counts = [...groupBy(operations, ({ action }) => action)].map(
    ([action, all]) => `${action} ${all.length}`,
  )

  return {
    summary: `A batch of ${counted(operations.length, 'operation')}: ${counts.join(', ')}.`,
    lines: placed.map(
      (one, at) =>
        lineOf(one, nameOf, known, subtrees, oldTexts[at] ?? '') + holderNote(one.operation),
    ),
    creative_ids: unique([...touched, ...subtrees.sharedIds]),
    facts: [...placed.flatMap((one) => factsOf(one, known)), ...subtrees.facts],
  }
}

function namedIds(operation: Operation): number[] {
  if (operation.action === 'delete') return [operation.id]
  const subject = operation.action === 'create' ? operation.origin_id : operation.id
  return [subject, operation.parent_id, operation.after_id, operation.before_id].filter(
    (id) => id !== undefined,
  )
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

/** For each operation, the text that it replaces, which an earlier one may have written. */
async function replacedTexts(
  { tx }: Scope,
  placed: readonly Placed[],
  known: Known,
): Promise<string[]> {
  const ids = placed.flatMap(({ operation, contentId = 0 }) =>
    operation.action === 'update' && operation.description !== undefined && known.has(contentId)
      ? contentId
      : [],
  )
  const texts = byId(await descriptions.get(tx, ids))

  return placed.map(({ operation, contentId }, index) => {
    if (operation.action === 'delete' || operation.description === undefined) return ''
    const id = contentId ?? standInId(index)
    const replaced = texts.get(id)?.text ?? ''
    texts.set(id, { id, text: operation.description })
    return replaced
  })
}

/** Gives what to add to the line of an operation that takes a task from another. */
async function loadHolderNotes(
  scope: Scope,
  known: Known,
): Promise<(operation: Operation) => string> {
  const open = [...known.values()].map(({ content }) => content).filter((row) => !isFinished(row))
  const holderOf = await loadHolders(scope, open)
  const holders = await actorsById(scope.tx, open.map(holderOf))

  return (operation) => {
    if (operation.action === 'create') return ''
    const takesIt =
      operation.action === 'delete' ||
      operation.archived ||
      (operation.progress ?? operation.assignee) !== undefined
    const content = known.get(operation.id)?.content
    const holder = takesIt && content && !isFinished(content) && holders.get(holderOf(content))
    return holder && holder.id !== scope.actor.id ? ` (${holder.name} has it)` : ''
  }
}

/** Any argument that has no wording here is given as a setting, so that none goes unmentioned. */
function lineOf(
  { operation, destination }: Placed,
  named: (id: number) => string,
  known: Known,
  subtrees: SubtreesPreview,
  oldText: string,
): string {
  const place = placeText(destination, named)

  switch (operation.action) {
    case 'create': {
      const { description = '', origin_id, progress, ...others } = operation
      const what = origin_id === undefined ? newText(description) : `a link to ${named(origin_id)}`
      const state = settingsOf({ progress: progress || undefined, ...others }, named).join(', ')
      return `create ${what} ${place}`.trimEnd() + (state && `: ${state}`)
    }
    case 'update': {
      const {
        description,
        progress,
        add_tags,
        remove_tags,
        add_blockers,
        remove_blockers,
        ...others
      } = operation
      const { id, parent_id, after_id, before_id } = others
      const changes = [
        description !== undefined && textChange(oldText, description),
        progress !== undefined && 'complete it',
        (parent_id ?? after_id ?? before_id) !== undefined && `move it ${place}`.trimEnd(),
        add_tags?.length && `add the tags ${add_tags.map((tag) => quoted(tag)).join(', ')}`,
        remove_tags?.length &&
          `remove the tags ${remove_tags.map((tag) => quoted(tag)).join(', ')}`,
        add_blockers?.length && `make it wait for ${add_blockers.map(named).join(', ')}`,
        remove_blockers?.length && `stop it waiting for ${remove_blockers.map(named).join(', ')}`,
        ...settingsOf(others, named),
      ]
      return `update ${named(id)}: ${changes.filter(Boolean).join(', ')}`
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

const SAID_ELSEWHERE = new Set(['action', 'id', 'parent_id', 'after_id', 'before_id'])

type Setting = string | number | boolean | readonly (string | number)[] | JsonObject | undefined

function settingsOf(fields: Record<string, Setting>, named: (id: number) => string): string[] {
  return Object.entries(fields).flatMap(([key, value]) => {
    if (value === undefined || SAID_ELSEWHERE.has(key)) return []
    if (isRecord(value)) return `merge ${shorten(toJson(value), 200)} into its ${key}`
    const isIdList = typeof value === 'object' && ID_KEYS.some((idKey) => idKey === key)
    const shown = isIdList ? value.map((id) => named(Number(id))) : value
    return `set ${key} to ${quoted(String(shown), 200)}`
  })
}
