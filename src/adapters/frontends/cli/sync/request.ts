import * as z from 'zod'
import { field, readArguments } from '../../../../domain/core/index.js'
import { PleachError } from '../../../../ports/index.js'
import { flagName } from '../flags.js'
import { STDIN } from '../input.js'
import { type Args, textOf } from '../subcommand.js'

const FLAGS = z.object({
  id: field.id('').optional(),
  parent_id: field.parentId('').optional(),
  in_order: field.flag('').optional(),
  all_tasks: field.flag('').optional(),
  take: z.enum(['file', 'tree']).optional(),
  same: z.array(z.string()).optional(),
  renamed_from: z.string().optional(),
  prune: field.flag('').optional(),
  dry_run: field.flag('').optional(),
  check: field.flag('').optional(),
  watch: field.flag('').optional(),
  untie: field.flag('').optional(),
  max_chars: field.maxChars().optional(),
})

type Flags = z.output<typeof FLAGS>

export interface SyncRequest extends Flags {
  /** As they were typed. None stands for every tied file. */
  readonly paths: readonly string[]
}

/** A watch would settle or archive, unseen, whatever comes up later. */
const EXCLUDES: readonly (readonly [keyof Flags, readonly (keyof Flags)[]])[] = [
  ['watch', ['dry_run', 'check', 'take', 'same', 'prune', 'untie']],
  ['check', ['take', 'same', 'prune', 'untie']],
  ['untie', ['dry_run', 'take', 'same', 'prune', 'id', 'parent_id', 'in_order', 'all_tasks']],
]

export function readRequest({ file, ...args }: Args): SyncRequest {
  const flags = readArguments({ name: 'pleach sync', input: FLAGS }, args)
  const paths = [file].flat().flatMap((path) => textOf(path) ?? [])
  const refuse = (message: string) => new PleachError('invalid', message)

  for (const [flag, others] of EXCLUDES) {
    const other = flags[flag] && others.find((key) => flags[key])
    if (other) throw refuse(`Give --${flag} or --${flagName(other)}, not both.`)
  }
  if (paths.includes(STDIN))
    throw refuse(
      'A sync writes back to its file, so it cannot take standard input. Name a file, or use pleach import -',
    )
  if (paths.includes('')) throw refuse('FILE is empty. Name a file, or leave it out.')
  if (flags.untie && paths.length === 0)
    throw refuse('Name the file to untie: pleach sync --untie FILE')
  if (flags.parent_id !== undefined && paths.length === 0)
    throw refuse('--parent is for a first sync. Name the file too.')

  const forOneFile = (['id', 'same', 'renamed_from'] as const).find(
    (key) => flags[key] !== undefined,
  )
  if (forOneFile && paths.length !== 1)
    throw refuse(`--${flagName(forOneFile)} is about one file. Name just that one.`)
  return { ...flags, paths }
}
