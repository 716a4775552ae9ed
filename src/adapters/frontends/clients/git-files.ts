import { spawnSync } from 'node:child_process'
import { basename, dirname, resolve } from 'node:path'
import { lineEndOf } from './client.js'
import { type PlannedFile, planFile } from './project-files.js'

/** Those of the paths that git tracks. */
export function trackedAmong(folder: string, paths: readonly string[]): string[] {
  return git(folder, ['ls-files', '--', ...paths])
}

/** Those of the paths that git ignores. */
export function ignoredAmong(folder: string, paths: readonly string[]): string[] {
  return git(folder, ['check-ignore', '--', ...paths])
}

/**
 * Makes these the paths that `info/exclude` lists for a client in this worktree. All worktrees
 * share that file, so each line of ours has a comment that says whose it is. Of those that it
 * listed before, the `staying` stay. Outside git, nothing.
 */
export function planExclusion(
  folder: string,
  client: string,
  personal: readonly string[],
  staying: readonly string[],
): PlannedFile | undefined {
  const [place] = git(folder, ['rev-parse', '--git-path', 'info/exclude'])
  if (place === undefined) return undefined

  const file = resolve(folder, place)
  const label = `# pleach connect ${client}, in ${JSON.stringify(folder)}`
  function apply(text: string): string {
    const lines = text.match(/[^\n]*\n|[^\n]+/g) ?? []
    const isLabel = (at: number) => lines[at]?.trimEnd() === label
    const others = lines.filter((_, at) => !isLabel(at) && !isLabel(at - 1)).join('')
    const listed = lines.filter((_, at) => isLabel(at - 1)).map((line) => line.trimEnd().slice(1))
    const paths = [...personal, ...staying.filter((path) => listed.includes(path))]
    if (paths.length === 0) return others

    const end = lineEndOf(text)
    const ours = paths.map((path) => `${label}${end}/${path}${end}`).join('')
    return others + (/(^|\n)$/.test(others) ? '' : end) + ours
  }
  return planFile(dirname(file), { path: basename(file), apply })
}

/** The lines that it prints: none outside a repository, or without git. */
function git(cwd: string, args: readonly string[]): string[] {
  const { status, stdout } = spawnSync('git', args, { cwd, encoding: 'utf8' })
  return status === 0 ? stdout.split('\n').filter(Boolean) : []
}
