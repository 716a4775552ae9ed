import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff'
import { counted, toJson } from '../../../../../domain/core/index.js'
import { findingLines } from '../../../../../domain/planning/index.js'
import { changeLine, differenceLine, type SyncAnswer } from '../../../../../domain/sync/index.js'
import { PleachError } from '../../../../../ports/index.js'
import { withoutPasswords } from '../../../kit/passwords.js'
import type { Outcome, Synced } from '../../sync/outcome.js'
import type { SyncRequest } from '../../sync/request.js'
import { TIED_LIST } from '../../sync/list-place.js'
import type { Terminal } from '../../terminal.js'
import { paintedPatch, plainPatch } from '../patch.js'
import { waysOut } from './entries.js'

/** More changes than this are only counted, except in a dry run. */
const CHANGES_SHOWN = 20
const DIFF_MS = 5000

export function printOutcome(outcome: Outcome, request: SyncRequest, terminal: Terminal): void {
  const { out } = terminal
  const { path } = outcome
  switch (outcome.kind) {
    case 'refused':
      return terminal.refuse(naming(path, outcome.refusal))
    case 'skipped':
      return out.raw(out.paint.dim(`Skipped ${path}: ${outcome.why}.`))
    case 'untied':
      out.text(`Untied ${path}. The file and its tasks stay as they are.`)
      break
    case 'synced':
      printSynced(outcome, request, terminal)
  }
  if (outcome.isListChanged)
    out.raw(out.paint.dim(`${TIED_LIST} lists the tied files for other clones. Commit it too.`))
}

export function printAsJson(
  outcomes: readonly Outcome[],
  exitCode: number,
  { out }: Terminal,
): void {
  out.raw(toJson({ success: exitCode === 0, exit_code: exitCode, files: outcomes.map(dataOf) }))
}

function dataOf(outcome: Outcome): object {
  const { file, path } = outcome
  if (outcome.kind === 'skipped') return { file, path, state: 'skipped', why: outcome.why }
  if (outcome.kind === 'untied') return { file, path, state: 'untied' }
  if (outcome.kind === 'refused') {
    const refusal = outcome.refusal.toJSON()
    return { file, path, state: 'refused', ...refusal, error: withoutPasswords(refusal.error) }
  }

  const { success: _success, markdown, ...answer } = outcome.answer
  const saved = markdown !== undefined && !answer.dry_run
  return {
    ...answer,
    path,
    saved,
    renamed_from: outcome.renamedFrom,
    unmerged: outcome.unmerged,
    diff: answer.dry_run && diffOf(outcome),
  }
}

/** Among several files, a refusal has to say which one it is about. */
function naming(path: string, refusal: PleachError): PleachError {
  const { code, error, next, min_chars, cause } = refusal
  return error.includes(path)
    ? refusal
    : new PleachError(code, `${path}: ${error}`, { next, min_chars, cause })
}

function printSynced(outcome: Synced, request: SyncRequest, terminal: Terminal): void {
  const { out } = terminal
  const { paint } = out
  const { answer, path, renamedFrom } = outcome
  const { counts } = answer
  const section = (title: string, lines: readonly string[], count: number): void => {
    if (count === 0) return
    out.raw(title)
    for (const line of lines) out.text(`  ${line}`)
    if (count > lines.length) out.raw(paint.dim(`  and ${count - lines.length} more`))
  }
  const changes = (side: 'tree_changes' | 'file_changes') =>
    answer[side].slice(0, request.dry_run ? undefined : CHANGES_SHOWN).map(changeLine)

  out.raw(paint.bold(headline(answer, path, request)))
  if (renamedFrom) out.text(`It was ${renamedFrom} before, and keeps its tasks.`)
  if (answer.state !== 'imported' || request.dry_run)
    section('In the tree:', changes('tree_changes'), counts.tree_changes)
  if (answer.state !== 'written' && !request.dry_run)
    section('In the file:', changes('file_changes'), counts.file_changes)

  const diff = request.dry_run && diffOf(outcome)
  if (diff)
    out.raw(
      `In the file:\n${out.isTerminal ? paintedPatch(diff, paint) : plainPatch(diff).replace(/\n$/, '')}`,
    )

  section(
    paint.red('Conflicts, left as they are on both sides:'),
    answer.conflicts.map(differenceLine),
    counts.conflicts,
  )
  section(paint.yellow('Held back:'), answer.held.map(differenceLine), counts.held)
  for (const warning of answer.warnings ?? []) out.text(warning)
  if (outcome.unmerged)
    out.text(
      `${outcome.unmerged} changes ${path} too, so git will not merge it until you commit the file.`,
    )
  if (answer.state !== 'synced')
    for (const line of findingLines(answer.unmapped ?? [])) out.text(line)
  terminal.printSteps(out, waysOut(answer, path, request))
}

function headline(answer: SyncAnswer, path: string, { check, dry_run }: SyncRequest): string {
  const tree = answer.id === null ? 'the tree' : `[${answer.id}]`
  const items = counted(answer.counts.items, 'item')
  switch (answer.state) {
    case 'imported':
      return dry_run
        ? `Would import ${path}: ${items}.`
        : `Imported ${path} and tied it to ${tree}: ${items}.`
    case 'written':
      return `${dry_run ? 'Would write' : 'Wrote'} ${tree} to ${path}: ${items}.`
    case 'adopted':
      return `${dry_run ? 'Would tie' : 'Tied'} ${path} to the tasks that ${tree} has already.`
    case 'synced':
      if (answer.in_step) return `${path} is in step with ${tree}.`
      if (check) return `${path} and ${tree} differ.`
      return `${dry_run ? 'Would sync' : 'Synced'} ${path} with ${tree}.`
  }
}

function diffOf({ file, before, answer: { markdown } }: Synced): string | undefined {
  if (markdown === undefined) return undefined

  const from = before === undefined ? '/dev/null' : `a/${file}`
  const options = { context: 3, timeout: DIFF_MS, headerOptions: FILE_HEADERS_ONLY }
  const patch = createTwoFilesPatch(
    from,
    `b/${file}`,
    before ?? '',
    markdown,
    undefined,
    undefined,
    options,
  )
  return patch ?? 'Too much of the file would change to show as a diff.\n'
}
