import type { FileItem, PlanFile } from '../../planning/index.js'
import { blockerFact, type Facts, factsOf, parentOf, TOP } from './facts.js'
import { identify, identifySince } from './identify.js'
import { impliedBlockers, isUnorderedInTree } from './implied.js'
import type { Item, Plan } from './item.js'
import { append } from './lists.js'
import { hasOfferArrived, withoutOffer } from './offer.js'
import type { MergeInput } from './sides.js'
import { isLatest, isOldVersion, versionOf } from './versions.js'

/** Puts side by side what the file, the tree and the base say of each item. */
export function gather(input: MergeInput): Plan {
  const { file, tree, base, options } = input
  const rows = new Map(base.items.map((row) => [row.id, row]))
  const creatives = new Map(tree.items.map((creative) => [creative.id, creative]))
  const { ids, doubts } = identify(input, { rows, creatives })
  const indexes = new Map(ids.map((id, index) => [id, index]))
  const ranks = new Map(tree.items.map(({ id }, rank) => [id, rank]))
  const lookup = { ids, indexes, creatives, ranks }
  const candidates = new Set([...doubts.values()].flatMap((doubt) => doubt.candidates))

  const fileFacts = factsById(file, ids)
  const since = base.file.versions.length > 0 ? options.since : undefined
  const sinceFacts = since ? factsById(since, identifySince(since, file, ids)) : undefined
  const version = versionOf(file.text)
  const wasSaved =
    isLatest(base.file, version) ||
    (version !== base.file.replaced && hasOfferArrived(base.items, (id) => fileFacts.get(id)))

  const items = new Map<number, Item>()
  for (const id of new Set([...ids, ...creatives.keys(), ...rows.keys()])) {
    const [row, creative, index] = [rows.get(id), creatives.get(id), indexes.get(id)]
    const said = fileFacts.get(id)
    const memory = row && (wasSaved ? row : withoutOffer(row, said))
    const isUnordered = isUnorderedInTree(input, { row, creative, index }, lookup)
    const follows = isUnordered ? [] : impliedBlockers(input, { row, creative, index }, lookup)
    const stated = creative?.blockers.filter(
      (blocker) =>
        !follows.includes(blocker) ||
        said?.[blockerFact(blocker)] ||
        memory?.agreed[blockerFact(blocker)],
    )
    const inTree =
      creative && factsOf(creative.values, creative.parent ?? TOP, stated ?? [], isUnordered)

    items.set(id, {
      id,
      row,
      memory,
      line: index === undefined ? undefined : file.items[index],
      index,
      creative,
      absence: row && !creative ? (tree.absent.get(id) ?? 'trashed') : undefined,
      doubt: doubts.get(id),
      isCandidate: candidates.has(id),
      file: said,
      tree: inTree,
      since: sinceFacts?.get(id),
      follows,
      wanted: said,
      planned: inTree,
    })
  }

  const sinceOrder = new Map<number, number[]>()
  for (const [id, facts] of sinceFacts ?? []) append(sinceOrder, parentOf(facts) ?? TOP, id)

  return {
    items,
    inFile: ids.flatMap((id) => items.get(id) ?? []),
    inTree: tree.items.flatMap(({ id }) => items.get(id) ?? []),
    base,
    options,
    version,
    isOld: isOldVersion(base.file, version),
    sinceOrder,
    hasBranched: since !== undefined && versionOf(since.text) !== base.file.since,
  }
}

/** The facts of a line, given the id of each item of its file. */
export function factsOfLine(line: FileItem, ids: readonly (number | undefined)[]): Facts {
  const blockers = line.blockers.flatMap((index) => ids[index] ?? [])
  const parent = line.parent === undefined ? TOP : (ids[line.parent] ?? TOP)
  return factsOf(line.values, parent, blockers, line.isUnordered)
}

function factsById(file: PlanFile, ids: readonly number[]): Map<number, Facts> {
  return new Map(file.items.map((line, index) => [ids[index] ?? TOP, factsOfLine(line, ids)]))
}
