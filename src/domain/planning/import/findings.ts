import { formatNumber, oneLine, shorten } from '../../core/index.js'

const EXAMPLES = 50
const EXAMPLES_IN_TEXT = 10
const EXAMPLE_LENGTH = 120

const MEANINGS = {
  uncounted_box: 'Boxes that were not counted, since they open no list item or heading',
  parent_box: 'Parents whose own box disagrees with their children, who set the progress',
  stray_annotation: "pleach comments that do not end an item's title, kept as text",
  missing_id: 'References that lead nowhere, kept as text',
  ambiguous_id: 'References to a label that several tasks have, kept as text',
  second_parent: 'Items with several parents, put under the first that exists',
  parent_cycle: 'Parents that would make a cycle, kept as text',
  impossible_blocker: 'Blockers in a cycle or on their own branch, kept as text',
  open_children: 'Closed items that stay open because a child is',
  withheld: 'Items that the tracker does not offer as work, so they are not ready here',
  unknown_status: 'Statuses that no settings file explains, taken as open',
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

/** What an import could not map. All are counted, and the first few of each kind are named. */
export class Findings {
  private readonly byKind = new Map<Finding['kind'], { count: number; examples: string[] }>()

  constructor(earlier: readonly Finding[] = []) {
    for (const { kind, count, examples } of earlier)
      this.byKind.set(kind, { count, examples: [...examples] })
  }

  add(kind: Finding['kind'], example: string): void {
    const found = this.byKind.get(kind) ?? { count: 0, examples: [] }
    this.byKind.set(kind, found)
    if (++found.count <= EXAMPLES) found.examples.push(shorten(oneLine(example), EXAMPLE_LENGTH))
  }

  /** The examples take about `room` characters at most. */
  list(room = Infinity): Finding[] {
    return Array.from(this.byKind, ([kind, { count, examples }]) => {
      let left = room / this.byKind.size
      return { kind, count, examples: examples.filter((text) => (left -= text.length + 3) >= 0) }
    })
  }
}

/** An example from a document. A host's Markdown adapter may give no lines. */
export function atLine(line: number | undefined, text: string): string {
  return line === undefined ? text : `line ${line}: ${text}`
}

/** A nested Markdown list. */
export function findingLines(findings: readonly Finding[]): string[] {
  return findings.flatMap(({ kind, count, examples }) => {
    const shown = examples.slice(0, EXAMPLES_IN_TEXT)
    const rest = shown.length > 0 ? count - shown.length : 0
    return [
      `- ${MEANINGS[kind]}: ${formatNumber(count)}`,
      ...shown.map((example) => `  - ${example}`),
      ...(rest > 0 ? [`  - and ${formatNumber(rest)} more`] : []),
    ]
  })
}
