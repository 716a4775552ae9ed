import { PleachError } from '../../../ports/index.js'
import { byId, fingerprint } from '../../core/index.js'
import type { PlanFile } from '../../planning/index.js'
import { asKnown, matchItems, readItem } from '../match/match.js'
import type { KnownItem } from '../match/matching.js'
import type { Base, BaseItem, Doubt } from './base.js'
import { parentOf, TOP } from './facts.js'
import { inDocumentOrder, rememberedOrder } from './item.js'
import { append, weave } from './lists.js'
import type { MergeInput, TreeItem } from './sides.js'

export interface Identities {
  /** For each item of the file, its Creative, or a negative id. */
  readonly ids: readonly number[]
  /** By the id of the doubtful line. */
  readonly doubts: ReadonlyMap<number, Doubt>
}

interface Known {
  readonly rows: ReadonlyMap<number, BaseItem>
  readonly creatives: ReadonlyMap<number, TreeItem>
}

/** Tells which Creative each item of the file is. */
export function identify(input: MergeInput, { rows, creatives }: Known): Identities {
  const { file, base, options } = input
  const isAdoption = base.file.versions.length === 0
  const { knownIds, places, known } = knownItems({ rows, creatives }, isAdoption)

  const same = settledPairs(input, places)
  const matching = matchItems(file.items.map(readItem), known, { same, hashOf: fingerprint })
  const ids = matching.known.map((place, index) => knownIds[place ?? -1] ?? newId(index))
  if (options.take === 'file') return { ids, doubts: new Map() }

  const doubts = new Map<number, Doubt>()
  for (const { item, candidates, why } of matching.doubts) {
    doubts.set(newId(item), { candidates: candidates.flatMap((at) => knownIds[at] ?? []), why })
  }

  const isCertain = (index: number, text: string): boolean =>
    same.has(index) || known[matching.known[index] ?? -1]?.texts.includes(text) === true
  return withOpenDoubts(input, { ids, doubts }, creatives, isCertain)
}

/** What a sync settles around a doubtful line must not let the next one guess what it is. */
function withOpenDoubts(
  { file, base }: MergeInput,
  found: Identities,
  creatives: Known['creatives'],
  isCertain: (index: number, text: string) => boolean,
): Identities {
  if (!base.file.doubts) return found
  const [ids, doubts] = [[...found.ids], new Map(found.doubts)]
  const lines = new Map(ids.map((id, index) => [id, index]))

  for (const [index, { values }] of file.items.entries()) {
    const doubt = base.file.doubts[fingerprint(values.text)]
    if (!doubt || isCertain(index, values.text) || doubts.has(newId(index))) continue

    const isFree = (id: number): boolean => creatives.has(id) && (lines.get(id) ?? index) === index
    const candidates = doubt.candidates.filter(isFree)
    if (candidates.length === 0) continue

    const guess = ids[index] ?? newId(index)
    if (guess > 0 && !candidates.includes(guess)) candidates.push(guess)
    ids[index] = newId(index)
    doubts.set(newId(index), { ...doubt, candidates })
  }
  return { ids, doubts }
}

/** What the last sync saw, as the matching takes it. */
export function knownFrom(base: Base): KnownItem[] {
  return knownItems({ rows: byId(base.items), creatives: new Map() }, false).known
}

function knownItems(
  { rows, creatives }: Known,
  isAdoption: boolean,
): { knownIds: number[]; places: Map<number, number>; known: KnownItem[] } {
  const parentIdOf = (id: number): number =>
    parentOf(rows.get(id)?.agreed) ?? creatives.get(id)?.parent ?? TOP
  const knownIds = inKnownOrder({ rows, creatives }, parentIdOf)
  const places = new Map(knownIds.map((id, place) => [id, place]))

  const known = knownIds.map((id, place): KnownItem => {
    const row = rows.get(id)
    const texts = [row?.said, row?.agreed.text, row?.unsaved?.said, row?.unsaved?.agreed.text]
    const parent = places.get(parentIdOf(id))
    return {
      texts: [...new Set([...texts, creatives.get(id)?.values.text])].filter(
        (text) => typeof text === 'string',
      ),
      earlier: row?.earlier ?? [],
      parent: parent !== undefined && parent < place ? parent : undefined,
      // Only an export of this very tree names its items by their ids.
      key: isAdoption ? id : row?.key,
      isAbsent: row ? row.missing !== undefined : !isAdoption,
      isNew: !row && !isAdoption,
      isRetired: row?.missing === 'retired',
      isFinished: creatives.get(id)?.values.done === true,
      done: row?.agreed.done === true,
      note: row ? row.agreed.note === true : creatives.get(id)?.values.note,
    }
  })
  return { knownIds, places, known }
}

/** For each item of the older version, the id of the file's item that it became. */
export function identifySince(since: PlanFile, file: PlanFile, ids: readonly number[]): number[] {
  const known = since.items.map(readItem).map(asKnown)
  const found = since.items.map((_, index) => newId(file.items.length + index))

  matchItems(file.items.map(readItem), known).known.forEach((place, index) => {
    if (place !== undefined) found[place] = ids[index] ?? newId(index)
  })
  return found
}

function newId(index: number): number {
  return -(index + 1)
}

/** As the file had them at the last sync, with what is new in the tree among them. */
function inKnownOrder({ rows, creatives }: Known, parentIdOf: (id: number) => number): number[] {
  const all = new Set([...creatives.keys(), ...rows.keys()])
  const families = new Map<number, number[]>()
  for (const id of all) append(families, parentIdOf(id), id)

  const memories = Array.from(rows.values(), (row) => ({ id: row.id, memory: row }))
  const remembered = rememberedOrder(memories, 'after')
  const ordered = Array.from(families, ([parent, ids]): [number, readonly number[]] => [
    parent,
    weave(remembered.get(parent) ?? [], ids),
  ])
  return [...new Set([...inDocumentOrder(new Map(ordered)), ...all])]
}

function settledPairs(
  { file, tree, options }: MergeInput,
  places: ReadonlyMap<number, number>,
): Map<number, number> {
  const pairs = new Map<number, number>()
  for (const [line, id] of options.same ?? []) {
    const index = file.items.findIndex((item) => item.line === line)
    const place = tree.absent.get(id) === 'hidden' ? undefined : places.get(id)
    const refusal = (cause: string): PleachError =>
      new PleachError(
        'invalid',
        `Line ${line} cannot be #${id}: ${cause}. A dry run lists the doubtful lines and what each may be.`,
      )

    if (index === -1) throw refusal('no item starts on that line')
    if (place === undefined) throw refusal('that Creative is not in this plan')
    if ([...pairs.values()].includes(place)) throw refusal('another line is said to be that one')
    pairs.set(index, place)
  }
  return pairs
}
