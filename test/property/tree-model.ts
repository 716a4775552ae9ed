import fc from 'fast-check'

/** A tree is a list of these, in which siblings stand in their order. Nothing derived is kept. */
export interface Node {
  id: number
  parent: number
  origin: number
  text: string
  own: number
  note: boolean
  archived: boolean
}

export const nodeOf = (tree, id) => tree.find((node) => node.id === id)
export const childrenOf = (tree, id) => tree.filter((node) => node.parent === id)
export const contentOf = (tree, node) => (node.origin ? nodeOf(tree, node.origin) : node)
export const isArchived = (tree, node) => node.archived || contentOf(tree, node).archived

export function lineage(tree, node) {
  return node ? [node, ...lineage(tree, nodeOf(tree, node.parent))] : []
}

function countedOf(tree, node) {
  return childrenOf(tree, contentOf(tree, node).id).filter(
    (child) => !isArchived(tree, child) && !(contentOf(tree, child).note && isLeaf(tree, child)),
  )
}

export const isLeaf = (tree, node) => countedOf(tree, node).length === 0

export function progressOf(tree, node) {
  const counted = countedOf(tree, node)
  if (counted.length === 0) return contentOf(tree, node).own
  return counted.reduce((sum, child) => sum + progressOf(tree, child), 0) / counted.length
}

export function isDone(tree, node) {
  const counted = countedOf(tree, node)
  if (counted.length === 0) return contentOf(tree, node).own === 1
  return counted.every((child) => isDone(tree, child))
}

function containsItself(tree, node) {
  const reached = new Set([node])
  for (const one of reached) {
    const shown = one.origin ? [contentOf(tree, one)] : childrenOf(tree, one.id)
    if (shown.includes(node)) return true
    for (const next of shown) reached.add(next)
  }
  return false
}

export const isPlacing = (operation) =>
  operation.action === 'create' ||
  (operation.parent_id ?? operation.after_id ?? operation.before_id) !== undefined

/** The id of the parent that a create or a move asks for; 0 for the top level. */
export function destinationOf(tree, { parent_id, after_id, before_id }) {
  if (parent_id) return contentOf(tree, nodeOf(tree, parent_id)).id
  return nodeOf(tree, after_id ?? before_id)?.parent ?? 0
}

/** The tree after an operation of a batch, or the code with which it must be refused. */
export function outcomeOf(before: Node[], operation, newId = -1) {
  const tree = before.map((node) => ({ ...node }))
  if (operation.action === 'delete')
    return { tree: keepDone(before, without(tree, nodeOf(tree, operation.id), operation.subtree)) }

  const node = nodeOf(tree, operation.id) ?? newNode(tree, operation, newId)
  const refusal =
    (operation.action === 'update' && edit(tree, node, operation)) ||
    (isPlacing(operation) && place(tree, node, operation))
  if (refusal) return { refusal }

  const isMoved = node.parent !== nodeOf(before, node.id)?.parent
  const isInUse = !lineage(tree, node).some(({ archived }) => archived)
  return { tree: isMoved && isInUse ? tree : keepDone(before, tree) }
}

/** A finished group whose tasks are all put away is a finished task. */
export function keepDone(before, tree) {
  for (const node of tree) {
    const was = nodeOf(before, node.id)
    if (was && !was.origin && !isLeaf(before, was) && isDone(before, was) && isLeaf(tree, node))
      node.own = 1
  }
  return tree
}

function newNode(tree, { description = '', origin_id, progress = 0, note = false }, id) {
  const origin = origin_id ? contentOf(tree, nodeOf(tree, origin_id)).id : 0
  tree.push({ id, parent: NaN, origin, text: description, own: progress, note, archived: false })
  return tree.at(-1)
}

function edit(tree, node, { note, archived, progress }) {
  const content = contentOf(tree, node)
  content.note = note ?? content.note
  node.archived = archived ?? node.archived
  if (progress && (content.note || countedOf(tree, content).length > 0)) return 'conflict'
  content.own = progress ?? content.own
  return undefined
}

function place(tree, node, operation) {
  const parent = destinationOf(tree, operation)
  const sibling = nodeOf(tree, operation.after_id ?? operation.before_id)
  if (sibling === node) return 'invalid'
  if (!sibling && parent === node.parent) return undefined

  tree.splice(tree.indexOf(node), 1)
  tree.splice(sibling ? tree.indexOf(sibling) + (operation.after_id ? 1 : 0) : tree.length, 0, node)
  node.parent = parent
  return containsItself(tree, node) ? 'conflict' : undefined
}

export const subtreeOf = (tree, top) => tree.filter((node) => lineage(tree, node).includes(top))

function without(tree, gone, isWhole) {
  if (isWhole) {
    const ids = subtreeOf(tree, gone).map(({ id }) => id)
    return tree.filter((node) => !ids.includes(node.id) && !ids.includes(node.origin))
  }

  const raised = childrenOf(tree, gone.id).map((child) => ({ ...child, parent: gone.parent }))
  return tree
    .flatMap((node) => (node === gone ? raised : [node]))
    .filter((node) => node.parent !== gone.id && node.origin !== gone.id)
}

// An intent names Creatives by picks, which `operationsOf` turns into the ids that exist by then.
export const pick = fc.noBias(fc.nat(999))
export const picked = (items, at) => items[at % items.length]

const spot = fc.record({
  key: fc.constantFrom('parent_id', 'parent_id', 'parent_id', 'after_id', 'before_id', 'top'),
  at: pick,
})
const progress = fc.oneof(
  fc.constantFrom(0, 1, 1, 0.5, 1 / 3, 1 - Number.EPSILON / 2),
  fc.double({ min: 0, max: 1, noNaN: true }).map(Math.abs),
)
const rarely = fc.constantFrom(false, false, false, false, true)
const intent = (action, fields = {}, picks = {}) =>
  fc.record({ action: fc.constant(action), fields: fc.record(fields), ...picks })

export const intents = {
  create: intent('create', { progress, note: rarely }, { spot }),
  link: intent('create', {}, { spot, origin: pick }),
  /** Enough at one spot to use up any room between two siblings. */
  crowd: intent('create', {}, { spot, times: fc.integer({ min: 22, max: 36 }) }),
  complete: intent('update', { progress: fc.constant(1) }, { subject: pick }),
  move: intent('update', {}, { subject: pick, spot }),
  archive: intent('update', { archived: fc.boolean() }, { subject: pick }),
  note: intent('update', { note: fc.boolean() }, { subject: pick }),
  allAtOnce: intent('update', { note: rarely, archived: rarely }, { subject: pick, spot }),
  delete: intent('delete', { subtree: rarely }, { subject: pick }),
}

export function weighted(arbitraries, weights) {
  return fc.oneof(
    ...Object.entries(weights).map(([name, weight]) => ({ arbitrary: arbitraries[name], weight })),
  )
}

/** Each new Creative's text holds "item" and a word that no other has, made from `label`. */
export function operationsOf(tree, { action, fields, spot, subject, origin, times = 1 }, label) {
  if (tree.length === 0 && (subject ?? origin) !== undefined) return []

  const idAt = (at) => picked(tree, at).id
  const isTop = tree.length === 0 || spot?.key === 'top'
  return Array.from({ length: times }, (_, copy) => ({
    action,
    ...fields,
    ...(spot && (isTop ? { parent_id: 0 } : { [spot.key]: idAt(spot.at) })),
    ...(subject !== undefined && { id: idAt(subject) }),
    ...(origin !== undefined && { origin_id: idAt(origin) }),
    ...(action === 'create' && origin === undefined && { description: `item w${label}x${copy}z` }),
  }))
}
