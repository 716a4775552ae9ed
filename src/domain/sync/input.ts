import * as z from 'zod'
import { field, type InputOf, LIMITS, onceField } from '../core/index.js'
import { tiedPath } from './path.js'

/** A line of the file, and the Creative that it is. */
export interface Same {
  readonly line: number
  readonly id: number
}

const PAIR = /^\s*([1-9]\d{0,8})\s*=\s*([1-9]\d{0,14})\s*$/

/** What names a tie. */
export const tieFields = () => ({
  file: field
    .parsed<string, string>(
      `must be a path from the top of the repository, such as specs/tasks.md, of up to ${LIMITS.path.max} characters`,
      tiedPath,
    )
    .meta({ type: 'string', description: 'Its path from the top of the repository' }),
  repository: field
    .line("The repository's root commit, to tell apart files of the same path")
    .optional(),
})

export const syncInput = () => ({
  ...tieFields(),
  markdown: z
    .string()
    .optional()
    .describe("The file's text, up to 10 MB. Leave it out if there is no file yet"),
  id: field.id('First sync: tie the file to this subtree, in place of an import').optional(),
  parent_id: field
    .parentId('First sync: import under this Creative, unless an earlier import is there')
    .optional(),
  in_order: field
    .flag('Each item waits for the one before it, unless both are marked [P]. It is remembered')
    .optional(),
  all_tasks: field
    .flag('In a checklist, also count what has no checkbox as tasks. It is remembered')
    .optional(),
  take: z
    .enum(['file', 'tree'])
    .optional()
    .describe('Settle each conflict and held difference for this side'),
  prune: field
    .flag('Archive tasks whose lines are gone, and remove the lines of archived tasks')
    .default(false),
  dry_run: field.flag('Only show what would change').default(false),
  same: field
    .parsed<Same[], string | readonly string[]>('must be LINE=ID pairs, such as "12=45"', pairsOf)
    .meta({
      type: 'string',
      description: 'Which Creative a line is, as LINE=ID, such as "12=45,13=46"',
    })
    .optional(),
  renamed_from: tieFields()
    .file.meta({ type: 'string', description: 'The path that it had, whose tie it takes over' })
    .optional(),
  since: z
    .string()
    .optional()
    .describe('The older version that this text was edited from. What it says too is no edit'),
  ancestor: z
    .string()
    .optional()
    .describe("For a text with git's conflict markers: the version from which both sides began"),
  revision: field.line('The commit that is checked out, which sync_list gives back').optional(),
  max_chars: field.maxChars(),
  once: onceField(),
})

export type SyncInput = InputOf<ReturnType<typeof syncInput>>

function pairsOf(value: unknown): Same[] | undefined {
  const texts: unknown[] = Array.isArray(value) ? value : [value]
  if (!texts.every((text) => typeof text === 'string')) return undefined

  const pairs: Same[] = []
  for (const text of texts.flatMap((one) => one.split(',')).filter((one) => one.trim() !== '')) {
    const match = PAIR.exec(text)
    if (!match) return undefined
    pairs.push({ line: Number(match[1]), id: Number(match[2]) })
  }
  return pairs
}
