import { codePointStart, fittingItems, oneLine, shorten, toJson } from '../core/index.js'
import { Findings } from '../planning/index.js'
import type { SyncAnswer, SyncChange, SyncDifference, SyncEntry } from './answer.js'
import type { Change, Difference, Outcome } from './merge/index.js'
import { noticesOf, readingFound } from './notices.js'
import type { Prepared } from './prepare.js'

const VALUE_LENGTH = 120
/** What two long values show of the start that they share. */
const LEAD_IN = 30
const MOST_WARNINGS = 10

export function reportSync(
  prepared: Prepared,
  outcome: Outcome,
  id: number | null,
  taken: readonly string[],
): SyncAnswer {
  const { input, merge, stored } = prepared
  const { treeChanges, fileChanges, conflicts, held } = outcome
  const isRewritten = merge.file.text !== (input.markdown ?? '')
  const entries = treeChanges.length + fileChanges.length + conflicts.length + held.length
  const warnings = [...noticesOf(prepared), ...taken].slice(0, MOST_WARNINGS)
  const head = {
    success: true,
    file: input.file,
    id,
    state: stateOf(prepared),
    ...(input.dry_run && { dry_run: input.dry_run }),
    ...(!stored && readingFound(prepared)),
    in_step: entries === 0 && !isRewritten,
    counts: {
      items: merge.file.items.length,
      tree_changes: treeChanges.length,
      file_changes: fileChanges.length,
      conflicts: conflicts.length,
      held: held.length,
    },
  } as const

  // Each list may take its share of what is left, so the last, which matter most, get the most.
  let room = input.max_chars - toJson(head).length - LIST_NAMES
  let lists = 6
  const fit = <Entry>(list: readonly Entry[]): Entry[] => {
    const fitting = fittingItems(list, room / lists--)
    room -= toJson(fitting).length
    return fitting
  }
  // What a file cannot map stays so, and is told again only when the file brings something new.
  const findings = !stored || treeChanges.length > 0 ? prepared.file.findings : []
  const unmapped = fit(new Findings(findings).list(room / 12))
  const shownWarnings = fit(warnings)
  const difference = (one: Difference) => differenceOf(prepared, one)
  return {
    ...head,
    file_changes: fit(fileChanges.map(changeOf)),
    tree_changes: fit(treeChanges.map(changeOf)),
    held: fit(held.map(difference)),
    conflicts: fit(conflicts.map(difference)),
    ...(unmapped.length > 0 && { unmapped }),
    ...(shownWarnings.length > 0 && { warnings: shownWarnings }),
    ...(isRewritten && { markdown: merge.file.text }),
  }
}

const LIST_NAMES = ',"file_changes":,"tree_changes":,"held":,"conflicts":,"unmapped":,"warnings":'
  .length

function stateOf({ stored, file, ground }: Prepared): SyncAnswer['state'] {
  if (stored) return 'synced'
  if (ground.shown.size === 0) return 'imported'
  return file.items.length === 0 ? 'written' : 'adopted'
}

export function changeOf(change: Change): SyncChange {
  const [from, to] = cutShort(change.from, change.to)
  return { ...entryOf(change), ...(from !== '' && { from }), ...(to !== '' && { to }) }
}

function differenceOf({ ground }: Prepared, difference: Difference): SyncDifference {
  const { reason, why } = difference
  const [file, tree] = cutShort(difference.file, difference.tree)
  const candidates = difference.candidates
    ?.flatMap((id) => ground.shown.get(id) ?? [])
    .map(({ node, content }) => ({ id: node.id, title: shorten(content.title, VALUE_LENGTH) }))
  return {
    ...entryOf(difference),
    kind: reason,
    ...(file !== '' && { file }),
    ...(tree !== '' && { tree }),
    ...(why !== undefined && { why }),
    ...(candidates && { candidates }),
  }
}

function entryOf({ id, title, line, field }: Change | Difference): SyncEntry {
  return {
    ...(id !== undefined && id > 0 && { id }),
    title: shorten(title, VALUE_LENGTH),
    ...(line !== undefined && { line }),
    field,
  }
}

/** Long values are shown from just before where they differ. */
function cutShort(a: string, b: string): [string, string] {
  let shared = 0
  while (shared < a.length && a[shared] === b[shared]) shared++
  const isFar = Math.max(a.length, b.length) > VALUE_LENGTH && shared > VALUE_LENGTH / 2
  const cut = (value: string) => {
    const rest = isFar ? `…${value.slice(codePointStart(value, shared - LEAD_IN))}` : value
    return shorten(oneLine(rest.slice(0, VALUE_LENGTH * 2)), VALUE_LENGTH)
  }
  return [cut(a), cut(b)]
}
