import { statSync } from 'node:fs'
import { counted } from '../../../../domain/core/index.js'
import { diagnosisText } from '../../../../domain/upkeep/index.js'
import { EXIT_CODES, PleachError } from '../../../../ports/index.js'
import { writeBackupFile } from '../disk/backup-file.js'
import { STDIN, streamText } from '../input.js'
import { confirmOnTerminal } from '../questions.js'
import { idOf, isOn, textOf } from '../subcommand.js'
import type { Subcommand } from '../terminal.js'

const backupSubcommand: Subcommand = {
  words: 'backup',
  positionals: { file: 'FILE' },
  summary: 'Write the whole workspace to a file',
  examples: ['backup team.jsonl', 'backup - > team.jsonl'],
  flags: { force: { type: 'boolean', description: 'Replace the file if it exists' } },
  async run({ file, force }, terminal) {
    const { out, workspace } = terminal
    const path = pathOf(file)
    if (path === '-') {
      await workspace.backup(onlyOnce(() => (text) => out.pour(text)))
      return
    }

    const { rows } = await writeBackupFile(path, isOn(force), (begin) => workspace.backup(begin))
    terminal.print({ success: true, path, rows }, () => `Saved ${counted(rows, 'row')} in ${path}.`)
  },
}

const restoreSubcommand: Subcommand = {
  words: 'restore',
  positionals: { file: 'FILE' },
  summary: 'Load a backup into a new store of any kind',
  examples: ['restore team.jsonl', 'restore team.jsonl --store dir:plans'],
  async run({ file }, terminal) {
    const path = pathOf(file)
    const read = () => streamText(path)
    const report = await terminal.workspace.restore(canReadAgain(path) ? read : onlyOnce(read))
    terminal.print({ success: true, ...report }, () => `Restored ${counted(report.rows, 'row')}.`)
  },
}

const doctorSubcommand: Subcommand = {
  words: 'doctor',
  summary: 'Check progress, counters and indexes against the data',
  examples: ['doctor', 'doctor --fix'],
  command: 'doctor',
  async run(args, terminal) {
    // The terminal's flags are text, which the command reads and checks itself.
    const diagnosis = await terminal.workspace.call('doctor', { ...args })
    terminal.print(diagnosis, diagnosisText)
    if (!diagnosis.healthy) terminal.exitCode = EXIT_CODES.conflict
  },
}

const purgeSubcommand: Subcommand = {
  words: 'purge',
  summary: 'Erase the trash, or one message, for good',
  examples: ['purge --trash', 'purge --message 41 --yes'],
  command: 'purge',
  aliases: { message: 'message_id' },
  flags: { yes: { type: 'boolean', description: 'Do not ask first' } },
  async run({ yes, ...args }, terminal) {
    const isClear = isOn(args.trash) !== (args.message_id !== undefined)
    if (!isClear)
      throw new PleachError('invalid', 'Say what to erase, with either --trash or --message ID.')

    if (!isOn(yes) && process.stdin.isTTY && terminal.err.isTerminal) {
      const what = isOn(args.trash)
        ? 'all that is in the trash'
        : `message ${idOf(args.message_id)}`
      if (!(await confirmOnTerminal(`Erase ${what} for good? [y/N] `)))
        throw new PleachError('invalid', 'Nothing was erased. To go ahead, answer y or add --yes.')
    }
    return terminal.answer('purge', args)
  },
}

export const storeSubcommands: readonly Subcommand[] = [
  backupSubcommand,
  restoreSubcommand,
  doctorSubcommand,
  purgeSubcommand,
]

function pathOf(file: unknown): string {
  const path = textOf(file)
  if (path) return path
  throw new PleachError('invalid', 'FILE is empty. Name a file, or write - for a pipe.')
}

function canReadAgain(path: string): boolean {
  try {
    return path !== STDIN && statSync(path).isFile()
  } catch {
    // Reading it says what is wrong.
    return false
  }
}

/** A store may start a transaction over, which a pipe cannot follow. */
function onlyOnce<T>(begin: () => T): () => T {
  let hasBegun = false
  return () => {
    if (hasBegun)
      throw new PleachError(
        'unavailable',
        'The store had to start over, and a pipe cannot. Try again, or name a file.',
      )
    hasBegun = true
    return begin()
  }
}
