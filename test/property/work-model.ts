import {
  childrenOf,
  contentOf,
  isDone,
  isLeaf,
  keepDone,
  lineage,
  nodeOf,
  outcomeOf,
  subtreeOf,
} from './tree-model.js'

// The tree model, with work on its nodes and a trash beside it. Each change gives a new world, or
// `undefined` when it must be refused.

export const emptyWorld = () => ({ tree: [], trash: [], now: 0, wroteAt: {} })
const LAPSE_HOURS = 2

const blockersOf = (tree, node) => (node.blocked_by ?? []).flatMap((id) => nodeOf(tree, id) ?? [])
const isFinished = (tree, node) => node.archived || node.note || isDone(tree, node)

export function readyIn({ tree }, { under, tags } = {}) {
  const isStopped = (node) =>
    node.hold || node.archived || blockersOf(tree, node).some((one) => !isFinished(tree, one))
  return tree
    .filter(
      (node) => !node.origin && !node.assignee && isLeaf(tree, node) && !isFinished(tree, node),
    )
    .filter((node) => !lineage(tree, node).some(isStopped))
    .filter((node) => !under || lineage(tree, node).includes(contentOf(tree, nodeOf(tree, under))))
    .filter((node) => !tags || tags.some((tag) => node.tags?.includes(tag)))
    .sort((a, b) => (a.priority ?? 2) - (b.priority ?? 2) || a.id - b.id)
    .map(({ id }) => id)
}

/** Works through the tree as if all were open, and sees whether anything is left. */
function canAllBeDone(tree) {
  const [started, done] = [new Set([0]), new Set([0])]
  const areDone = (nodes) => nodes.every(({ id }) => done.has(id))
  for (let size = 0; size < started.size + done.size;) {
    size = started.size + done.size
    for (const node of tree) {
      if (started.has(node.parent) && areDone(blockersOf(tree, node))) started.add(node.id)
      if (started.has(node.id) && done.has(node.origin) && areDone(childrenOf(tree, node.id)))
        done.add(node.id)
    }
  }
  return areDone(tree)
}

export function after(before, actor, operation, newId = -1) {
  const world = structuredClone(before)
  if (operation.action === 'wait') world.now += 1
  else world.wroteAt[actor] = world.now

  const change = { create: write, update: write, delete: trash, undelete }[operation.action]
  if (change?.(world, operation, actor, newId) === false || !canAllBeDone(world.tree))
    return undefined

  if (operation.action === 'undelete') keepDone(before.tree, world.tree)
  for (const node of world.tree) {
    const isSilent = world.now - world.wroteAt[node.assignee] >= LAPSE_HOURS
    if (node.claimed && isSilent && !node.hold && !isFinished(world.tree, node)) release(node)
  }
  return world
}

const release = (node) => Object.assign(node, { assignee: undefined, claimed: false })

function write(world, operation, actor, newId) {
  const { tree } = outcomeOf(world.tree, operation, newId)
  if (!tree) return false
  if (operation.id && nodeOf(tree, operation.id).parent !== nodeOf(world.tree, operation.id).parent)
    delete nodeOf(tree, operation.id).belongs
  world.tree = tree

  const node = contentOf(tree, nodeOf(tree, operation.id ?? newId))
  const { blocked_by, assignee, reopen } = operation
  if (node.note && (operation.hold || (assignee ?? 'none') !== 'none')) return false
  for (const key of ['priority', 'tags', 'hold']) node[key] = operation[key] ?? node[key]

  if (blocked_by) {
    const blockers = blocked_by.map((id) => contentOf(tree, nodeOf(tree, id)))
    if (blockers.some(({ id, note }) => note && !node.blocked_by?.includes(id))) return false
    node.blocked_by = blockers.map(({ id }) => id)
  }
  if (reopen && (node.note || !isLeaf(tree, node))) return false
  if (reopen && node.own === 1) Object.assign(node.claimed ? release(node) : node, { own: 0 })

  if (assignee === actor && (node.assignee ?? actor) !== actor) return false
  if (assignee === 'none') release(node)
  else if (assignee) Object.assign(node, { assignee, claimed: assignee === actor })
  return true
}

/** A node that a delete displaces remembers in `belongs` the parent that it had. */
function trash(world, operation) {
  const { tree } = world
  const gone = nodeOf(tree, operation.id)
  const taken = operation.subtree ? subtreeOf(tree, gone) : [gone]
  const links = tree.filter(
    (node) => !taken.includes(node) && taken.some(({ id }) => id === node.origin),
  )
  for (const node of [...taken, ...links, ...childrenOf(tree, gone.id)])
    node.belongs ??= node.parent

  const along = taken.filter((node) => node !== gone)
  world.trash.push({ node: gone, along, links: links.map(({ id }) => id) })
  for (const node of links) world.trash.push({ node, along: [], links: [] })
  world.tree = outcomeOf(tree, operation).tree
  return true
}

function undelete(world, { id }) {
  const { tree } = world
  const entryOf = (wanted) =>
    world.trash.find(({ node, along }) => nodeOf([node, ...along], wanted))
  const trashed = () => world.trash.flatMap(({ node, along }) => [node, ...along])
  const homeOf = (node) => {
    const above = nodeOf(trashed(), node.belongs)
    return above ? homeOf(above) : (node.belongs ?? node.parent)
  }
  const entry = entryOf(id)
  const { node, along, links } = entry
  if (node.origin && !nodeOf(tree, node.origin)) return false

  node.parent = homeOf(node)
  world.trash = world.trash.filter((one) => one !== entry)
  tree.push(node)
  for (const one of along) {
    const holder = entryOf(one.origin)
    holder?.links.push(one.id)
    if (holder) world.trash.push({ node: one, along: [], links: [] })
    else tree.push(one)
  }

  // No part of a subtree follows a parent that has been moved out of it.
  const strays = tree.filter((one) => !along.includes(one))
  for (const one of strays) one.parent = homeOf(one)
  for (const one of along.filter((member) => tree.includes(member))) {
    if (lineage(tree, nodeOf(tree, homeOf(one))).includes(node)) one.parent = homeOf(one)
    else delete one.belongs
  }
  for (const one of tree) if (one.belongs === one.parent) delete one.belongs

  for (const link of links.flatMap((one) => entryOf(one) ?? [])) {
    if (homeOf(link.node) === link.node.parent) undelete(world, link.node)
  }
  return true
}
