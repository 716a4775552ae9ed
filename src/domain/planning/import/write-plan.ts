import { isLink, USUAL_PRIORITY } from '../../tree/index.js'
import { type Annotation, writeAnnotation } from './annotation.js'
import { statementsIn } from './dependencies.js'
import type { Branch, ExportTree } from './export-tree.js'
import { layOut, linkLabel } from './verbatim.js'

/** A nested checklist that imports to the same tree. */
export function writePlan(tree: ExportTree): string {
  return new PlanWriter(tree).write()
}

class PlanWriter {
  private readonly lines: string[] = []
  /** The Creatives that stand in the document themselves, and not only through a link. */
  private readonly present: ReadonlySet<number>
  private readonly named: ReadonlySet<number>
  private readonly isChecklist: boolean

  constructor(private readonly tree: ExportTree) {
    const { all } = tree
    this.present = new Set(all.filter(({ node }) => !isLink(node)).map(({ node }) => node.id))
    this.named = new Set(all.flatMap(({ node }) => [node.origin_id, ...node.blocked_by]))
    this.isChecklist = all.some((branch) => !this.staysLink(branch) && boxOf(branch) !== '')
  }

  write(): string {
    for (const root of this.tree.roots) this.item(root, '')
    return this.lines.join('')
  }

  private item(branch: Branch, indent: string): void {
    const { head, below } = this.staysLink(branch) ? linkItem(branch) : this.contentItem(branch)
    this.lines.push(`${indent}- ${head.filter(Boolean).join(' ')}\n`)
    for (const line of below) this.lines.push(line === '' ? '\n' : `${indent}  ${line}\n`)
    for (const child of branch.children) this.item(child, `${indent}  `)
  }

  private contentItem(branch: Branch): Item {
    const { node, content, children } = branch
    const description = this.tree.descriptionOf(content)
    const { title, below, quoted } = layOut(description)
    const box = boxOf(branch)
    const progress = ownProgressOf(branch)
    const blockers = node.blocked_by.filter((id) => this.present.has(id))
    // Even an empty list keeps an import from taking blockers out of the text.
    const listsBlockers = blockers.length > 0 || statementsIn(description).length > 0
    const readsAsNote =
      this.isChecklist && children.every((child) => child.content.note && !this.staysLink(child))

    const annotation: Annotation = {
      ...(this.named.has(node.id) && { id: node.id }),
      ...(content.note && !readsAsNote && { note: true }),
      ...(progress !== (box === DONE ? 1 : 0) && { progress }),
      ...(content.priority !== USUAL_PRIORITY && { priority: content.priority }),
      ...(content.tags.length > 0 && { tags: [...content.tags] }),
      ...(content.hold !== '' && { hold: content.hold }),
      ...(listsBlockers && { blocked_by: blockers }),
      ...((node.archived || content.archived) && { archived: true }),
      ...(quoted && { quoted }),
    }
    return { head: [box, title, writeAnnotation(annotation)], below }
  }

  /** A link to something outside the document becomes a leaf with that one's text and progress. */
  private staysLink({ node }: Branch): boolean {
    return this.present.has(node.origin_id)
  }
}

interface Item {
  /** The parts of the item's first line. */
  readonly head: readonly string[]
  readonly below: readonly string[]
}

const DONE = '[x]'
const OPEN = '[ ]'

function linkItem({ node, content }: Branch): Item {
  const annotation = { link: content.id, ...(node.archived && { archived: true }) }
  return { head: [linkLabel(content.title), writeAnnotation(annotation)], below: [] }
}

/** A group's progress follows from its children, so it has a box only if it was ticked itself. */
function boxOf(branch: Branch): string {
  const { note, progress } = branch.content
  if (note) return ''
  if (progress === 1 && ownProgressOf(branch) === 1) return DONE
  return isGroup(branch) ? '' : OPEN
}

/** Where the counted children are not in the document, their mean stands in for them. */
function ownProgressOf(branch: Branch): number {
  return isGroup(branch) ? branch.content.own_progress : branch.content.progress
}

function isGroup({ children }: Branch): boolean {
  return children.some((child) => !child.node.archived && (!child.node.note || isGroup(child)))
}
