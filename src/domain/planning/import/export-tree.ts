import { pathUnder } from '../../access/index.js'
import { byId, type Scope, unique } from '../../core/index.js'
import {
  type Creative,
  creatives,
  descriptions,
  isOnlyTitle,
  isLink,
  requireCreative,
  see,
  type Seen,
} from '../../tree/index.js'
import { walk } from '../read/walk.js'

const ROOTS_AT_ONCE = 2000

export interface Branch extends Pick<Seen, 'node' | 'content'> {
  readonly children: Branch[]
}

/** All that the caller may read of a subtree, or of every root. Links are not followed. */
export interface ExportTree {
  readonly roots: readonly Branch[]
  /** Each parent before its children. */
  readonly all: readonly Branch[]
  descriptionOf(creative: Creative): string
}

export async function loadExportTree(scope: Scope, id: number | undefined): Promise<ExportTree> {
  const roots = await loadRoots(scope, id)
  const all = [...roots]

  for (let level = roots; level.length > 0;) {
    const parents = level.filter(({ node }) => !isLink(node) && node.children > 0)
    const parentsById = new Map(parents.map((parent) => [parent.node.id, parent]))
    const paths = parents.map(({ node }) => pathUnder(node))
    const rows = await creatives.find(scope.tx, { index: 'path', equal: [paths] })
    level = (await see(scope, rows)).map(branchOf)
    for (const child of level) {
      parentsById.get(child.node.parent_id)?.children.push(child)
      all.push(child)
    }
  }

  const longer = all.map(({ content }) => content).filter((row) => !isOnlyTitle(row))
  const texts = byId(await descriptions.get(scope.tx, unique(longer.map((row) => row.id))))
  return { roots, all, descriptionOf: (row) => texts.get(row.id)?.text ?? row.title }
}

async function loadRoots(scope: Scope, id: number | undefined): Promise<Branch[]> {
  if (id !== undefined) {
    const content = await requireCreative(scope, id, 'read')
    return [branchOf({ node: content, content })]
  }

  const roots: Branch[] = []
  const selection = { level: 1, include_archived: true }
  for await (const root of walk(scope, selection, undefined, ROOTS_AT_ONCE))
    roots.push(branchOf(root))
  return roots
}

function branchOf({ node, content }: Pick<Seen, 'node' | 'content'>): Branch {
  return { node, content, children: [] }
}
