import { markdownIt } from '../../src/adapters/services/markdown/index.js'
import { type PlanFile, readPlanFile, type WantedItem } from '../../src/domain/planning/index.js'

const clock = { now: () => 0, sleep: async () => {} }

export function planFile(text: string, reading = {}, markdown = markdownIt): Promise<PlanFile> {
  return readPlanFile({ markdown, clock }, text, { allTasks: false, inOrder: false, ...reading })
}

/** A file's items as a tree that a test changes in place. */
export class EditedPlan {
  readonly top = { children: [] }
  readonly nodes

  constructor(readonly file: PlanFile) {
    this.nodes = file.items.map(({ values }, from) => ({ from, ...values, children: [] }))
    for (const [at, { parent, origin, blockers }] of file.items.entries()) {
      Object.assign(this.nodes[at], {
        origin: this.nodes[origin],
        blockers: blockers.map((index) => this.nodes[index]),
      })
      this.move(this.nodes[at], this.nodes[parent])
    }
  }

  named(start: string) {
    return this.all().find(({ text }) => text.startsWith(start))
  }

  add(text: string, parent?, at?: number, values = {}) {
    const usual = { done: false, note: false, priority: 2, tags: [], hold: '', archived: false }
    const node = { ...usual, text, blockers: [], children: [], ...values }
    this.move(node, parent, at)
    return node
  }

  move(node, parent = this.top, at = Infinity): void {
    this.remove(node)
    parent.children.splice(at, 0, node)
    node.parent = parent
  }

  remove(node): void {
    node.parent?.children.splice(node.parent.children.indexOf(node), 1)
    node.parent = undefined
  }

  all(parent = this.top) {
    return parent.children.flatMap((child) => [child, ...this.all(child)])
  }

  wanted(): WantedItem[] {
    const indexes = new Map(this.all().map((node, at) => [node, at]))
    return this.all().map(({ from, parent, origin, blockers, children: _, ...values }) => ({
      from,
      values,
      parent: indexes.get(parent),
      origin: indexes.get(origin),
      blockers: blockers.flatMap((blocker) => indexes.get(blocker) ?? []),
    }))
  }
}
