import { mergePlan, NO_BASE, type TreeEdit } from '../../src/domain/sync/merge/index.js'
import { planFile } from './plan-files.js'

const USUAL = { done: false, note: false, priority: 2, tags: [], hold: '', archived: false }

/** A file, a tree in memory and the base between them, with no store. */
export class MergedPlan {
  base = NO_BASE
  readonly top = { children: [] }
  readonly absent = new Map()
  /** The reason for which the tree refuses an edit, if it does. */
  refuse = (_edit: TreeEdit): string | undefined => undefined
  readonly #nodes = new Map()

  constructor(
    public text: string,
    readonly reading = { inOrder: false },
  ) {}

  static async of(text: string, reading?): Promise<MergedPlan> {
    const plan = new MergedPlan(text, reading)
    await plan.sync()
    return plan
  }

  /** A sync whose text is not saved. */
  async ask({ since, ...options } = {}) {
    const merge = await mergePlan({
      file: await planFile(this.text, this.reading),
      tree: { items: this.all().map(treeItem), absent: this.absent },
      base: this.base,
      options: {
        ...this.reading,
        ...options,
        since: since && (await planFile(since, this.reading)),
      },
    })

    const applied = { ids: new Map(), refused: new Map() }
    for (const edit of merge.edits) {
      const why = this.refuse(edit)
      if (why) applied.refused.set(edit, why)
      else this.#apply(edit, applied.ids)
    }
    const outcome = merge.conclude(applied)
    this.base = JSON.parse(JSON.stringify(outcome.base))
    return { ...outcome, edits: merge.edits, text: merge.file.text }
  }

  async sync(options?) {
    const outcome = await this.ask(options)
    this.text = outcome.text
    return outcome
  }

  /** As the terminal does: a second sync confirms that the text was saved. It must change nothing. */
  async settle(options = {}) {
    const outcome = await this.sync(options)
    const again = await this.sync()
    if (again.text !== outcome.text || again.treeChanges.length > 0) {
      const changes = JSON.stringify([again.treeChanges, again.fileChanges])
      throw new Error(`A second sync changed ${changes} in\n${outcome.text}`)
    }
    return { ...outcome, again }
  }

  edit(from: string, to: string): void {
    if (!this.text.includes(from)) throw new Error(`No ${from} in\n${this.text}`)
    this.text = this.text.replace(from, to)
  }

  all(parent = this.top) {
    return parent.children.flatMap((child) => [child, ...this.all(child)])
  }

  named(start: string) {
    return this.all().find(({ text }) => text.startsWith(start))
  }

  add(text: string, parent?, at?: number, values = {}) {
    const node = { id: this.#nodes.size + 1, ...USUAL, text, blockers: [], children: [], ...values }
    this.#nodes.set(node.id, node)
    this.move(node, parent, at)
    return node
  }

  move(node, parent = this.top, at = Infinity): void {
    if ([node, ...this.all(node)].includes(parent)) throw new Error('A move makes a cycle')
    node.parent?.children.splice(node.parent.children.indexOf(node), 1)
    parent.children.splice(at, 0, node)
    node.parent = parent
    for (const { id } of [node, ...this.all(node)]) this.absent.delete(id)
  }

  takeOut(node, absence): void {
    node.parent.children.splice(node.parent.children.indexOf(node), 1)
    node.parent = undefined
    for (const { id } of [node, ...this.all(node)]) this.absent.set(id, absence)
  }

  /** The tree in one line, such as `Plan(Build Test)`. */
  outline(parent = this.top): string {
    const one = (node) => node.text + (node.children.length > 0 ? `(${this.outline(node)})` : '')
    return parent.children.map(one).join(' ')
  }

  waitsOf(start: string): string[] {
    return this.named(start).blockers.map((id) => this.#nodes.get(id).text)
  }

  #apply(edit: TreeEdit, ids: Map<number, number>): void {
    const find = (id) => this.#nodes.get(ids.get(id) ?? id)
    if (edit.kind === 'create') ids.set(edit.id, this.add('', undefined, undefined, edit.values).id)

    const node = find(edit.id)
    if (edit.kind === 'set') Object.assign(node, edit.values)
    else if (edit.kind === 'block') node.blockers = [...node.blockers, find(edit.blocker).id]
    else if (edit.kind === 'unblock')
      node.blockers = node.blockers.filter((id) => id !== edit.blocker)
    else {
      const parent = find(edit.parent) ?? this.top
      const siblings = parent.children.filter((child) => child !== node)
      this.move(node, parent, siblings.indexOf(find(edit.after)) + 1)
    }
  }
}

function treeItem({ id, parent, blockers, origin, children: _, ...values }) {
  return { id, values, parent: parent.id, origin, blockers }
}
