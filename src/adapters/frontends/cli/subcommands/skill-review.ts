import * as z from 'zod'
import { readArguments } from '../../../../domain/core/index.js'
import { draftLabel, revealInvisible } from '../../../../domain/skills/index.js'
import { PleachError } from '../../../../ports/index.js'
import type { Output } from '../output.js'
import { confirm } from '../questions.js'
import { type Args, isOn, textOf } from '../subcommand.js'
import type { Terminal } from '../terminal.js'
import { printDiff } from '../views/diff.js'

interface Which {
  readonly name: string
  readonly version?: number
}

/** Without a version, a draft in quarantine comes before those in the store. */
export async function isQuarantined(args: Args, { workspace }: Terminal): Promise<boolean> {
  if (args.version !== undefined) return false
  return (await workspace.call('skill_drafts')).drafts.some(({ name }) => name === args.name)
}

export async function compare(args: Args, terminal: Terminal): Promise<void> {
  if (terminal.isJson) return terminal.answer('skill_compare', args)
  await printComparison(terminal, terminal.out, whichOf(args))
}

export async function promote(args: Args, terminal: Terminal): Promise<void> {
  const promoteIt = (await isQuarantined(args, terminal)) ? promoteQuarantined : promoteVersion
  return promoteIt(whichOf(args), args, terminal)
}

async function promoteQuarantined({ name }: Which, args: Args, terminal: Terminal): Promise<void> {
  const draft = await terminal.workspace.call('skill_review', { name })
  const shown = terminal.isJson ? terminal.err : terminal.out
  shown.raw(shown.paint.dim(draft.path))
  printDraft(shown, draft.text, draft)
  await printComparison(terminal, shown, { name })

  await requireYes(args, name, 'stays in quarantine')
  await terminal.answer('skill_promote', { name, digest: draft.digest })
}

async function promoteVersion(asked: Which, args: Args, terminal: Terminal): Promise<void> {
  const { workspace } = terminal
  const { name, version } = await workspace.call('skill_compare', asked)
  const which = { name, version }
  const draft = await workspace.call('skill_version', which)
  const shown = terminal.isJson ? terminal.err : terminal.out
  shown.raw(shown.paint.dim(`${draftLabel(which)}, by ${draft.owner}`))
  printDraft(shown, `${revealInvisible(draft.description)}\n\n${draft.body}`, draft)
  const { stamp, needs_force, summary } = await printComparison(terminal, shown, which)

  // A yes that was given before anything was shown does not cover this.
  if (needs_force && isOn(args.yes) && !isOn(args.force))
    throw new PleachError(
      'conflict',
      `${name} was not promoted. If it is: ${summary} Pass --force to go ahead.`,
    )
  await requireYes(args, name, 'still waits')

  if (draft.state === 'draft') {
    const { verdict } = await workspace.call('skill_evaluate', which)
    if (!verdict?.passed)
      throw new PleachError(
        'conflict',
        `${name} failed its evaluation, and is rejected. ${verdict?.findings.join(' ')}`,
      )
  }
  if (draft.state !== 'staged') await workspace.call('skill_stage', which)
  await terminal.answer('skill_activate', { ...which, stamp })
}

function printDraft(
  shown: Output,
  text: string,
  likeness: Record<'likely_duplicates' | 'similar_skills', readonly string[]>,
): void {
  shown.text(text)
  const alike = new Set([...likeness.likely_duplicates, ...likeness.similar_skills])
  if (alike.size > 0) shown.raw(shown.paint.yellow(`Similar to: ${[...alike].join(', ')}`))
}

async function printComparison(
  { workspace }: Terminal,
  shown: Output,
  which: Which,
): Promise<{ stamp: string; needs_force: boolean; summary: string }> {
  const comparison = await workspace.call('skill_compare', which)
  const { text, served, other_drafts, other_draft_count, summary, effect } = comparison
  const printAgainst = (heading: string, other: string | undefined) => {
    shown.raw(`\n${shown.paint.bold(heading)}`)
    if (other === text) shown.text('The two texts are the same.')
    else if (other !== undefined) printDiff(shown, other, text)
  }

  if (served) printAgainst(`From ${served.source}, which is served, to this draft`, served.text)
  for (const other of other_drafts) printAgainst(`Also waiting: ${draftLabel(other)}`, other.text)
  if (other_draft_count > other_drafts.length)
    shown.text(`and ${other_draft_count - other_drafts.length} more drafts like it`)

  shown.raw(
    `\n${shown.paint.yellow(effect === 'taken' ? summary : `If it is promoted: ${summary}`)}`,
  )
  return comparison
}

async function requireYes({ yes }: Args, name: string, otherwise: string): Promise<void> {
  if (isOn(yes) || (await confirm(`Make ${name} a skill that every agent here follows? [y/N] `)))
    return
  throw new PleachError(
    'conflict',
    `${name} was not promoted, and ${otherwise}. Answer yes, or pass --yes in a script.`,
  )
}

function whichOf({ name, version }: Args): Which {
  const input = z.object({ version: z.int().min(1).optional() })
  return { name: textOf(name) ?? '', ...readArguments({ name: 'pleach', input }, { version }) }
}
