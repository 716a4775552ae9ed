import { shorten } from '../text/clip.js'
import { oneLine } from '../text/lines.js'
import { formatNumber } from '../text/words.js'

const EXAMPLES = 50
const EXAMPLES_IN_TEXT = 3
const EXAMPLE_LENGTH = 120

const MEANINGS = {
  missing_id: 'References to ids that the tracker does not have, kept as text',
  second_parent: 'Items with several parents, put under the first that exists',
  parent_cycle: 'Parents that would make a cycle, kept as text',
  impossible_blocker: 'Blockers in a cycle or on their own branch, kept as text',
  open_children: 'Closed items that stay open because a child is',
  unknown_assignee: 'Assignees that match nobody who may read the task, kept as text',
  repeated_id: 'Ids that occur more than once',
  skipped: 'Deleted items, and entries that are no task, left out',
  other_title:
    'Ids that came in before with another title, left as they are; give another project a parent of its own',
} as const

export interface Finding {
  readonly kind: keyof typeof MEANINGS
  readonly count: number
  readonly examples: readonly string[]
}

/** What could not be mapped. All are counted, and the first few of each kind are named. */
export class Findings {
  private readonly byKind = new Map<Finding['kind'], { count: number; examples: string[] }>()

  add(kind: Finding['kind'], example: string): void {
    const found = this.byKind.get(kind) ?? { count: 0, examples: [] }
    this.byKind.set(kind, found)
    if (++found.count <= EXAMPLES) found.examples.push(shorten(oneLine(example), EXAMPLE_LENGTH))
  }

  /** The examples take about `room` characters at most. */
  list(room: number): Finding[] {
    return Array.from(this.byKind, ([kind, { count, examples }]) => {
      let left = room / this.byKind.size
      return { kind, count, examples: examples.filter((text) => (left -= text.length + 3) >= 0) }
    })
  }
}

export function findingText({ kind, count, examples }: Finding): string {
  const shown = examples.slice(0, EXAMPLES_IN_TEXT)
  const named = shown.length > 0 ? ` (${shown.join('; ')}${count > shown.length ? '; …' : ''})` : ''
  return `${MEANINGS[kind]}: ${formatNumber(count)}${named}`
}
