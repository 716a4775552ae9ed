import { fieldsOf, type GitCommand } from './command.js'
import { asMessage } from './commits.js'
import { statusOf } from './status.js'

/** Gives the files in conflict. */
export async function mergeIn(git: GitCommand, commit: string, message: string): Promise<string[]> {
  const options = ['--quiet', '--no-ff', '--no-edit', '--no-log', '--cleanup=whitespace']
  const text = asMessage(message).slice(0, 8000)
  const merged = await git.try(['merge', ...options, `--message=${text}`, commit])
  if (merged.ok) return []

  const { changes } = await statusOf(git)
  const files = changes.filter(({ kind }) => kind === 'unmerged').map(({ path }) => path)
  if (files.length === 0) throw git.failure('merge', merged)
  return files
}

/** Those of the merge under way, and those whose markers an earlier round left. */
export async function conflicts(git: GitCommand, head: string): Promise<string[]> {
  const { changes } = await statusOf(git)
  const unmerged = changes.filter(({ kind }) => kind === 'unmerged').map(({ path }) => path)
  const search = ['-r', '-z', '--name-only', '--diff-filter=AM', '-G^>{7} [0-9a-f]{40}']
  const marked = await git.run(['diff-tree', ...search, head, 'HEAD', '--'])
  return [...new Set([...unmerged, ...fieldsOf(marked)])]
}
