import { type MarkdownDocument, PleachError } from '../../../ports/index.js'
import { groupBy, type Services } from '../../core/index.js'
import { USUAL_PRIORITY } from '../../tree/index.js'
import { flatten, type Seed } from '../edit/seeds.js'
import { type Finding, Findings } from '../import/findings.js'
import { readDocument } from '../import/read-plan.js'
import { findPlaces, type Places } from './places.js'
import type { FileItem, ItemValues, Reading } from './plan-file.js'
import { Waits } from './waits.js'

export type Readers = Pick<Services, 'markdown' | 'clock'>

/** A file's items, each with its place. */
export interface SourceFile extends Places {
  readonly text: string
  readonly reading: Reading
  readonly items: readonly FileItem[]
  readonly findings: readonly Finding[]
  readonly document: MarkdownDocument
}

export async function readSource(
  services: Readers,
  text: string,
  reading: Reading,
): Promise<SourceFile> {
  const read = await readDocument(services, text, reading)
  refuseStrayAnnotations(read.findings)
  const { places, tail } = findPlaces(text, read)
  const flat = flatten(read.seeds)

  const findings = new Findings(read.findings)
  const seeds = flat.map(({ seed }) => seed)
  const waits = new Waits(read.seeds, seeds, findings)
  const stated = waits.add(read.stated)
  const unsure = new Set([...read.unsure, ...waits.inCircle])
  const all = waits.add(read.inOrder)
  const inOrder = groupBy(read.inOrder, ({ waiter }) => waiter)

  const latestAt: number[] = []
  const items = flat.map(({ seed, depth }, index): FileItem => {
    latestAt[depth] = index
    const blockers = stated[index] ?? []
    const named = places[index]?.annotation.blocked_by ?? []
    return {
      values: valuesOf(seed),
      parent: latestAt[depth - 1],
      line: (places[index]?.start ?? 0) + 1,
      key: places[index]?.annotation.id,
      origin: seed.fields.origin_id ? seed.fields.origin_id - 1 : undefined,
      blockers,
      blockerNames: named.filter((name) => typeof name === 'string'),
      hasUnknownBlocker: unsure.has(seed),
      follows: all[index]?.slice(blockers.length) ?? [],
      restated: blockers.filter((at) =>
        inOrder.get(seed)?.some(({ blocker }) => blocker === seeds[at]),
      ),
      isUnordered: places[index]?.annotation.in_order === false,
    }
  })
  return { text, reading, items, places, tail, findings: findings.list(), document: read.document }
}

/** Read as text, it would take away the priority, tags and blockers that it stands for. */
function refuseStrayAnnotations(findings: readonly Finding[]): void {
  const stray = findings.find(({ kind }) => kind === 'stray_annotation')
  if (!stray) return
  throw new PleachError(
    'invalid',
    `A pleach comment does not end its item's first line (${stray.examples[0]}). Move it there, or put it in backticks if it is text.`,
  )
}

export function valuesOf({ description, fields }: Omit<Seed, 'children'>): ItemValues {
  return {
    text: description,
    done: fields.own_progress === 1,
    note: fields.note ?? false,
    priority: fields.priority ?? USUAL_PRIORITY,
    tags: fields.tags?.toSorted() ?? [],
    hold: fields.hold ?? '',
    archived: fields.archived ?? false,
  }
}
