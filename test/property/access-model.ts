import * as model from './tree-model.js'

export const LEVELS = ['no_access', 'read', 'feedback', 'write', 'admin']
export const [READ, FEEDBACK, WRITE, ADMIN] = [1, 2, 3, 4]

// A world is `{ actors, tree }`, whose first actor is the workspace's owner. A root of the tree
// has an `owner` and may be an `inbox`, and any node may have `shares`, by name or "everyone".

export const ownerOf = (tree, node) => model.lineage(tree, node).at(-1).owner

export function levelOf(tree, actor, node) {
  if (ownerOf(tree, node) === actor.name) return ADMIN
  const line = model.lineage(tree, node)
  const nearest = (name) => line.map((one) => one.shares?.[name]).find(Boolean)
  const usual = line.at(-1).inbox ? 'no_access' : actor.access
  return LEVELS.indexOf(nearest(actor.name) ?? nearest('everyone') ?? usual)
}

/** A link is read where it stands, and gives what its origin gives. */
export function levelThrough(tree, actor, node) {
  return levelOf(tree, actor, node) < READ ? 0 : levelOf(tree, actor, model.contentOf(tree, node))
}

export const mayRead = (tree, actor, node) => levelThrough(tree, actor, node) >= READ

export function withShare(tree, id, name, level) {
  const share = { [name]: level === 'inherit' ? undefined : level }
  return tree.map((one) => (one.id === id ? { ...one, shares: { ...one.shares, ...share } } : one))
}

/** The tree after an actor's operation, or every code with which it may be refused. */
export function outcomeFor({ actors, tree }, actor, operation, newId?) {
  const named = ['id', 'origin_id', 'parent_id', 'after_id', 'before_id']
    .map((key) => model.nodeOf(tree, operation[key]))
    .filter(Boolean)
  if (named.some((node) => !mayRead(tree, actor, node))) {
    return { refusals: ['not_found', ...(named.length > 1 ? ['forbidden'] : [])] }
  }

  const subject = model.nodeOf(tree, operation.id)
  if (subject && levelOf(tree, actor, subject) < WRITE) return { refusals: ['forbidden'] }
  if (model.isPlacing(operation) && !mayPlace(tree, actor, operation)) {
    return { refusals: ['forbidden'] }
  }
  if (subject?.inbox) return { refusals: ['conflict'] }
  const goingAlong = operation.subtree ? model.subtreeOf(tree, subject) : []
  if (goingAlong.some((node) => levelOf(tree, actor, node) < WRITE))
    return { refusals: ['forbidden'] }

  const outcome = model.outcomeOf(tree, operation, newId)
  if (outcome.refusal) return { refusals: [outcome.refusal] }

  const after = withOwners({ actors, tree }, actor, outcome.tree)
  const widensUnduly = (node) => {
    const old = model.nodeOf(tree, node.id)
    if (!old || levelOf(tree, actor, old) === ADMIN) return false
    return actors.some((one) => levelOf(after, one, node) > levelOf(tree, one, old))
  }
  return after.some(widensUnduly) ? { refusals: ['forbidden'] } : { tree: after }
}

function mayPlace(tree, actor, operation) {
  if (model.nodeOf(tree, operation.after_id ?? operation.before_id)?.inbox) return false
  const parent = model.nodeOf(tree, model.destinationOf(tree, operation))
  if (parent) return levelOf(tree, actor, parent) >= WRITE
  return LEVELS.indexOf(actor.access) >= WRITE
}

/** A root stays with whoever had it, or made it; an agent gets a share in its place. */
function withOwners({ actors, tree }, maker, after) {
  for (const root of model.childrenOf(after, 0).filter((node) => !node.inbox)) {
    const old = model.nodeOf(tree, root.id)
    const holder = old ? actors.find(({ name }) => name === ownerOf(tree, old)) : maker
    root.owner = holder.kind === 'agent' ? actors[0].name : holder.name
    if (holder.kind === 'agent') root.shares = { ...root.shares, [holder.name]: 'admin' }
  }
  return after
}
