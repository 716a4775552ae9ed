import { fingerprint, toJson } from '../../core/index.js'
import type { Base, BaseFile, BaseItem, Doubt, Memory } from './base.js'
import { UNORDERED } from './facts.js'
import type { Item } from './item.js'
import { lineMarkOf, nextOldLines } from './old-lines.js'
import { remember } from './remember.js'
import type { Result } from './result.js'
import type { MergeInput } from './sides.js'
import { disputeOf } from './verdicts.js'
import { isLatest, keepLatest, versionOf, withVersions } from './versions.js'

const TEXTS_KEPT = 20
const DISPUTES_KEPT = 8

export function nextBase(input: MergeInput, result: Result): Base {
  const { plan, written } = result
  const isRewritten = written.file !== input.file
  const saved = remember(
    result,
    new Map(Array.from(written.lines, ([id, { facts }]) => [id, facts])),
  )
  const unsaved = isRewritten
    ? remember(result, new Map(plan.inFile.map(({ id, file = {} }) => [id, file])))
    : saved

  const items = [...plan.items.values()].flatMap((item): BaseItem | [] => {
    const [memory, otherwise = null] = [saved.get(item.id), unsaved.get(item.id)]
    const isForgotten = item.absence && !item.line && !input.tree.absent.has(item.id)
    if (!memory || isForgotten) return []

    const isOffer = memory !== otherwise && toJson(memory) !== toJson(otherwise)
    const isStillUnticked = !isRewritten && isLatest(plan.base.file, plan.version)
    const unticked =
      item.verdicts?.get('done') === 'unticked' || (item.row?.unticked && isStillUnticked)
    const key = (written.lines.get(item.id)?.line ?? item.row)?.key
    const isUnordered = item.planned ? item.planned[UNORDERED] === true : item.row?.unordered
    const earlier = earlierTexts(item, memory)
    const disputed = disputedValues(item)
    const follows = result
      .followsOf(item)
      .map(result.idOf)
      .sort((one, other) => one - other)

    return {
      id: result.idOf(item.id),
      ...memory,
      ...(isOffer && { unsaved: otherwise }),
      ...(earlier.length > 0 && { earlier }),
      ...(disputed.length > 0 && { disputed }),
      ...(follows.length > 0 && { follows }),
      ...(isUnordered && { unordered: true }),
      ...(key !== undefined && { key }),
      ...(unticked && { unticked: true }),
    }
  })
  return { file: nextFile(input, result), items }
}

function nextFile({ file, options }: MergeInput, result: Result): BaseFile {
  const { plan, written } = result
  const gave = written.file === file ? plan.version : versionOf(written.file.text)
  const oldLines = nextOldLines(result)
  const doubts = plan.inFile.flatMap((item): [string, Doubt][] =>
    item.doubt ? [[lineMarkOf(item), item.doubt]] : [],
  )

  return {
    versions: withVersions(plan.base.file, plan.version, gave),
    ...(gave !== plan.version && { replaced: plan.version }),
    ...(options.since && { since: versionOf(options.since.text) }),
    ...(oldLines.length > 0 && { oldLines }),
    ...(doubts.length > 0 && { doubts: Object.fromEntries(doubts) }),
  }
}

/** With the texts that this sync has put behind it. */
function earlierTexts(item: Item, { agreed }: Memory): readonly string[] {
  const verdict = item.verdicts?.get('text')
  const past = [
    item.row?.agreed.text,
    item.memory?.agreed.text,
    verdict === 'to_file' ? item.file?.text : undefined,
    verdict === 'to_tree' ? item.tree?.text : undefined,
  ].filter((text) => text !== undefined && text !== agreed.text)

  const known = item.row?.earlier ?? []
  const added = past
    .map((text) => fingerprint(String(text)))
    .filter((mark) => !known.includes(mark))
  return added.length > 0 ? keepLatest(known, added, TEXTS_KEPT) : known
}

/** A value is in dispute from its conflict until a sync finds it in the file and settles it. */
function disputedValues({ row, file = {}, verdicts }: Item): readonly string[] {
  const known = row?.disputed ?? []
  if (known.length === 0 && !verdicts) return known

  const facts = [...new Set([...Object.keys(file), ...(verdicts?.keys() ?? [])])]
  const marksOf = (some: readonly string[]): string[] =>
    some.map((fact) => disputeOf(fact, file[fact]))
  const isOpen = (fact: string): boolean =>
    verdicts?.get(fact) === 'both_changed' || verdicts?.get(fact) === 'cycle'

  const settled = known.length > 0 ? marksOf(facts.filter((fact) => !isOpen(fact))) : []
  const kept = known.filter((mark) => !settled.includes(mark))
  return keepLatest(kept, marksOf(facts.filter(isOpen)), DISPUTES_KEPT)
}
