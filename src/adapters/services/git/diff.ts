import type { FileChange } from '../../../ports/index.js'
import type { GitCommand } from './command.js'

const MAX_CHARS = 16_000_000
const SUBMODULE_MODE = '160000'
const STATUSES: Record<string, FileChange['status']> = { A: 'added', D: 'deleted', R: 'renamed' }

export interface Diff {
  readonly files: readonly FileChange[]
  /** The submodules that were added or moved, with their commits. */
  readonly pointers: readonly { readonly path: string; readonly commit: string }[]
}

/** `diff-tree` heeds none of the user's settings for `git diff`. */
export async function diffOf(git: GitCommand, base: string, commit: string): Promise<Diff> {
  const args = ['diff-tree', '-r', '-z', '-M', '--raw', '--numstat', '--ignore-submodules=none']
  const range = [base, commit, '--']
  const output = await git.run([...args, '--patch', ...range], { maxChars: MAX_CHARS })
  const isCut = output.length >= MAX_CHARS - 1
  const end = output.indexOf('\0\0')
  const listing = end < 0 && isCut ? await git.run([...args, ...range]) : output.slice(0, end)
  const patches = end < 0 ? [] : `${output.slice(end + 2)}\n`.split(/(?<=\n)(?=diff --git )/)

  const fields = listing.split('\0').values()
  const next = (): string => fields.next().value ?? ''
  const entries = []
  let field = next()
  for (; field.startsWith(':'); field = next()) {
    const [, mode, , id = '', [letter = ''] = ''] = field.split(' ')
    const from = letter === 'R' ? { from: next() } : {}
    entries.push({ mode, id, letter, from, path: next() })
  }

  const files: FileChange[] = []
  let taken = 0
  for (const { letter, from, path } of entries) {
    const [added, removed] = field.split('\t')
    // A rename's counts are followed by both paths.
    for (let skip = letter === 'R' ? 3 : 1; skip > 0; skip--) field = next()
    // A file that changed its type has two patches: one deletes, one adds.
    const first = taken
    taken += letter === 'T' ? 2 : 1

    files.push({
      path,
      status: STATUSES[letter] ?? 'modified',
      ...from,
      added: Number(added) || 0,
      removed: Number(removed) || 0,
      isBinary: added === '-',
      patch: patches.slice(first, taken).join(''),
      isCut: isCut && taken >= patches.length,
    })
  }

  const pointers = entries
    .filter(({ mode }) => mode === SUBMODULE_MODE)
    .map(({ path, id }) => ({ path, commit: id }))
  return { files, pointers }
}
