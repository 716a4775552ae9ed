import type { NextStep } from '../../../ports/index.js'
import { counted, LIMITS, present, step, toJson } from '../../core/index.js'
import { type Creative, isFinished, type WorkingSet } from '../../tree/index.js'
import { flatten, type Seed } from '../edit/seeds.js'
import { type Finding, findingLines } from './findings.js'

/** What an answer takes beside its tree. */
const FRAME_COST = 400

export interface ImportedNode {
  readonly id: number
  readonly title: string
  readonly progress: number
  readonly note?: true
  readonly hold?: string
  /** The blockers that are not finished. They stop its children too. */
  readonly open_blockers?: readonly number[]
  readonly children: ImportedNode[]
}

export interface Counts {
  readonly created_count: number
  /** Leaves that carry work. The rest of `created_count` are the groups above them. */
  readonly task_count: number
  readonly note_count: number
}

export interface ImportReport extends Counts {
  readonly success: true
  readonly parent_id: number | null
  readonly tree: readonly ImportedNode[]
  /** Whether `tree` stops short of what was made. */
  readonly truncated: boolean
  /** That the tree seems to hold this work already. */
  readonly warnings?: readonly string[]
  readonly next?: readonly NextStep[]
}

export interface PlanReport extends ImportReport {
  /** Only when there is something to report. */
  readonly unmapped?: readonly Finding[]
}

export function planText(report: PlanReport): string {
  return [`Imported ${countsText(report)}.`, ...findingLines(report.unmapped ?? [])].join('\n')
}

export function countSeeds(seeds: readonly Seed[]): Counts {
  const all = flatten(seeds).map(({ seed }) => seed)
  const isOnlyText = (seed: Seed): boolean =>
    seed.fields.note === true && seed.children.every(isOnlyText)
  const isTask = (seed: Seed) => !seed.fields.note && seed.children.every(isOnlyText)
  return {
    created_count: all.length,
    task_count: all.filter(isTask).length,
    note_count: all.filter((seed) => seed.fields.note).length,
  }
}

export function countsText({ created_count, task_count, note_count }: Counts): string {
  const groups = created_count - task_count - note_count
  const inGroups = groups > 0 ? ` in ${counted(groups, 'group')}` : ''
  return `${counted(task_count, 'task')}${inGroups}, and ${counted(note_count, 'note')}`
}

export function reportImport(
  set: WorkingSet,
  parent: Creative | undefined,
  seeds: readonly Seed[],
  inserted: ReadonlyMap<Seed, Creative>,
  maxChars: number,
): ImportReport {
  const tree: ImportedNode[] = []
  const siblingsAt = [tree]
  let room = maxChars - FRAME_COST

  for (const { seed, depth } of flatten(seeds)) {
    const node = nodeOf(present(inserted.get(seed), 'imported Creative'), set)
    if ((room -= toJson(node).length + 1) < 0) break
    siblingsAt[depth - 1]?.push(node)
    siblingsAt[depth] = node.children
  }

  const truncated = room < 0
  const seeAll = step('See all of it', 'creative_retrieval_service', {
    id: parent?.id,
    level: LIMITS.depth.max,
  })
  return {
    success: true,
    parent_id: parent?.id ?? null,
    ...countSeeds(seeds),
    tree,
    truncated,
    ...(truncated && maxChars >= FRAME_COST && { next: [seeAll] }),
  }
}

function nodeOf(row: Creative, set: WorkingSet): ImportedNode {
  const { id, title, progress, note, hold } = row
  const open_blockers = row.blocked_by.filter((blocker) => !isFinished(set.get(blocker)))
  return {
    id,
    title,
    progress,
    ...(note && { note }),
    ...(hold !== '' && { hold }),
    ...(open_blockers.length > 0 && { open_blockers }),
    children: [],
  }
}
