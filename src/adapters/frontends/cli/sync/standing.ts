import { decodeText } from '../../../../domain/core/index.js'
import type { History } from '../host.js'
import type { Plan } from './plans.js'

/** A commit and the worktree that had it. Other callers may leave the worktree out. */
const REVISION = /^([\da-f]{40,64})(?:@(\w+))?$/

/** Where git's index keeps the common version of a file in conflict. */
const MERGE_BASE_STAGE = ':1'

/** How this copy of a file stands to those that were synced before. */
export interface Standing {
  readonly revision?: string
  /** The version that it was edited from, if the tree may have seen a later one. */
  readonly since?: string
}

export async function standingOf(plan: Plan): Promise<Standing> {
  const { history, place } = plan.project
  const head = await history?.head()
  if (!history || head === undefined) return {}

  const fork = await forkOf(history, head, place, plan.tie?.revisions ?? [])
  return { revision: `${head}@${place}`, since: fork && (await textAt(history, fork, plan.file)) }
}

/** None if every earlier sync led up to this one. */
async function forkOf(
  history: History,
  head: string,
  place: string,
  revisions: readonly string[],
): Promise<string | undefined> {
  const synced = await Promise.all(
    revisions.flatMap((revision) => {
      const [, commit, where = place] = REVISION.exec(revision) ?? []
      return commit === undefined ? [] : [withStanding(history, head, commit, where !== place)]
    }),
  )
  const [last] = synced
  if (!last?.isElsewhere && !synced.some(({ standing }) => standing === 'apart')) return undefined

  const known = synced.filter(({ standing }) => standing !== 'unknown').map(({ commit }) => commit)
  // Another clone is ahead by commits that were not fetched. It has at least what was pushed.
  const pushed =
    last?.standing === 'unknown' && ((await history.forkPoint(['@{upstream}'])) ?? head)
  return history.forkPoint(pushed ? [...known, pushed] : known)
}

async function withStanding(history: History, head: string, commit: string, isElsewhere: boolean) {
  return {
    commit,
    isElsewhere,
    standing: commit === head ? 'merged' : await history.standingOf(commit),
  }
}

async function textAt(history: History, commit: string, file: string): Promise<string | undefined> {
  let bytes = await history.bytesAt(commit, file)
  for (const name of bytes ? [] : await history.otherNames(file))
    bytes ??= await history.bytesAt(commit, name)

  return readable(bytes, file)
}

/** For a text in conflict, the version from which git's merge began. */
export async function ancestorOf(
  { project, file }: Plan,
  text: string | undefined,
): Promise<string | undefined> {
  if (!text?.includes('<<<<<<<')) return undefined
  return readable(await project.history?.bytesAt(MERGE_BASE_STAGE, file), file)
}

function readable(bytes: Uint8Array | undefined, file: string): string | undefined {
  try {
    return bytes && decodeText(bytes, file)
  } catch {
    // A version that no sync could read has told the tree nothing.
    return undefined
  }
}
