import {
  type ChangedFile,
  type DiffPage,
  fileName,
  moreFilesText,
  omissionText,
  shortCommit,
  sizeText,
} from '../../../../domain/attempts/index.js'
import { RANGES } from '../../../../domain/core/index.js'
import { type Args, idOf, isOn } from '../subcommand.js'
import type { Subcommand, Terminal } from '../terminal.js'
import { verdictSteps } from '../views/attempt.js'
import { paintedPatch, plainPatch, printStat } from '../views/patch.js'

export const diffSubcommand: Subcommand = {
  words: 'diff',
  positionals: { id: 'ID', path: '[PATH]' },
  summary: "Show the change that a task's attempt submitted",
  description:
    "Show the change that a task's attempt last submitted. It needs no repository. In a pipe it is a plain patch, and all else goes to standard error.",
  examples: ['diff 7', 'diff 7 src/app.ts', 'diff 7 --stat', 'diff 7 | git apply'],
  command: 'attempt_diff',
  async run(args, terminal) {
    const hasBudget = terminal.host.isAgentShell() || 'max_chars' in args || 'cursor' in args
    if (terminal.isJson || hasBudget) return terminal.answer('attempt_diff', args)

    const { out, err } = terminal
    const { page, files } = await wholeDiff(args, terminal)
    const notes = out.isTerminal ? out : err
    if (isOn(args.stat)) printStat(out, files, files.length)
    else await printPatches(files, terminal)

    const { commit, base } = page
    if (page.more_files) notes.raw(notes.paint.yellow(moreFilesText(page)))
    notes.raw(
      notes.paint.dim(`Commit ${shortCommit(commit)} on ${shortCommit(base)}: ${sizeText(page)}`),
    )
    terminal.printSteps(notes, verdictSteps(page))
  },
}

/** It is bounded, and is read whole first so that a change meanwhile leaves no half patch. */
async function wholeDiff(
  args: Args,
  { workspace }: Terminal,
): Promise<{ page: DiffPage; files: ChangedFile[] }> {
  const asked = { ...args, id: idOf(args.id), max_chars: RANGES.maxChars.most }
  const files: ChangedFile[] = []
  for (let cursor: string | undefined; ;) {
    const page = await workspace.call('attempt_diff', { ...asked, cursor })
    for (const file of page.files) {
      const start = file.patch_offset ? files.pop()?.patch : undefined
      files.push(start === undefined ? file : { ...file, patch: start + file.patch })
    }
    cursor = page.next_cursor
    if (cursor === undefined) return { page, files }
  }
}

async function printPatches(files: readonly ChangedFile[], { out, err }: Terminal): Promise<void> {
  for (const file of files) {
    const patch = file.patch?.replace(/(?<!\n)$/, '\n') ?? ''
    const notes = out.isTerminal ? out : err
    if (file.omitted) notes.raw(notes.paint.yellow(omissionText(file)))
    else if (out.isTerminal) out.raw(paintedPatch(patch, out.paint))
    else {
      const plain = plainPatch(patch)
      await out.pour(plain)
      if (plain !== patch)
        err.raw(
          err.paint.yellow(
            `Warning: ${fileName(file)} has control characters, for which the patch has stand-ins.`,
          ),
        )
    }
  }
}
