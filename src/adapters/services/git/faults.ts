// What keeps saved work from landing, in words for the agent.

import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { GitCommand } from './command.js'
import type { Diff } from './diff.js'
import { isUnpublished } from './submodules.js'

const ADDED_MARKER = /^\+(<{7}|>{7}) /m

export async function faultsOf(git: GitCommand, { files, pointers }: Diff): Promise<string[]> {
  const faults: string[] = []

  const marked = []
  for (const { path, patch, isCut } of files) {
    const hasMarkers = ADDED_MARKER.test(patch) || (isCut && (await holdsMarkers(git, path)))
    if (hasMarkers && !(await usesOtherMarkers(git, path))) marked.push(path)
  }
  if (marked.length > 0)
    faults.push(
      `Conflict markers are left in ${marked.join(', ')}. Resolve each conflict and remove its markers. If a file is meant to hold such lines, give it conflict-marker-size=32 in .gitattributes.`,
    )

  for (const { path, commit } of pointers) {
    const inner = git.in(join(git.folder, path))
    if (existsSync(join(inner.folder, '.git')) && (await isUnpublished(inner, commit)))
      faults.push(
        `The submodule ${path} is at ${commit}, which its remote does not have, so nobody could check this work out. That commit is kept. Put the submodule back at a commit that its remote has, or ask a person to publish it.`,
      )
  }
  return faults
}

async function holdsMarkers(git: GitCommand, path: string): Promise<boolean> {
  return (await git.try(['grep', '-qIE', '^(<{7}|>{7}) ', 'HEAD', '--', `:(literal)${path}`])).ok
}

async function usesOtherMarkers(git: GitCommand, path: string): Promise<boolean> {
  const size = await git.run(['check-attr', 'conflict-marker-size', '--', path])
  return !/: (unspecified|7)$/.test(size)
}
