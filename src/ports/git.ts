// Where the work of attempts is kept and landed. A commit is always its full id.
//
// Any operation may be killed half way and called again, by this process or another, and many may
// run at once, though only one on each worktree. A failure is a `PleachError` that says what to do:
// `unavailable` when waiting may cure it, as with a remote that cannot be reached.

export interface Git {
  /**
   * Makes the target from HEAD if there is none. It refuses a folder outside a repository, a
   * repository with no commit, a machine with no git, and a bad `into` or `remote`.
   */
  open(options: RepositoryOptions): Promise<Repository>
}

export interface RepositoryOptions {
  /** Any folder of the repository. */
  readonly folder: string
  /** The target branch. By default `pleach/landed`. */
  readonly into?: string | undefined
  /** The name of a remote. The target is then the branch there, and landing is a push. */
  readonly remote?: string | undefined
}

/** All that the names of an attempt's branch and worktree are made of. */
export interface AttemptName {
  readonly task: number
  readonly attempt: number
  /** When the attempt began, in milliseconds. It keeps two workspaces' attempts apart. */
  readonly began: number
}

export interface Repository {
  /** Stands for this repository and target. With a remote, it is the same in every clone. */
  readonly place: string
  readonly into: string
  /** What the user should hear once, such as that their uncommitted edits are not in the target. */
  readonly notes: readonly string[]

  /** The commit that the target points to now. */
  head(): Promise<string>
  /** Whether a commit is in the target's history. After a crash, this says if a merge landed. */
  holds(commit: string): Promise<boolean>
  branchOf(name: AttemptName): string
  /** A file as a commit has it. None if it has no ordinary file there. */
  fileAt(commit: string, path: string): Promise<Uint8Array | undefined>

  /**
   * The attempt's worktree, as it was left. If there is none here, it is made with its submodules:
   * from the attempt's branch, here or on the remote, or else from the target's head.
   * `commit` is the work last submitted, if any, which another machine may have made.
   */
  worktree(name: AttemptName, commit?: string): Promise<Worktree>
  /** Lends a worktree at a commit, and then removes it with whatever was written there. */
  throwaway<T>(commit: string, use: (path: string) => Promise<T>): Promise<T>

  /** Moves the target to a commit from `Worktree.merge`, if it is still where that merge found it. */
  land(merge: Merge): Promise<Landing>

  /**
   * Removes the worktree of an attempt that has ended, once all that is in it is on a branch. The
   * branch goes too if the target holds all of it. It gives the branches that stay.
   */
  remove(name: AttemptName): Promise<readonly string[]>
  /**
   * The attempts that have a worktree here, of any workspace, for the caller to `remove` those of
   * its own that have ended. Dead workers' throwaway worktrees are removed on the way.
   */
  leftovers(): Promise<readonly AttemptName[]>
}

export interface Worktree {
  readonly path: string
  readonly branch: string
  /** The target's commit that the work was on when the worktree was handed out. */
  readonly base: string
  /** True until a `setUp` has succeeded here. */
  readonly needsSetup: boolean

  /**
   * Runs the user's setup, which says whether it succeeded. What it writes stays in the worktree,
   * and is no part of the work unless the agent changes it. It may be run again after a merge.
   */
  setUp(run: () => Promise<boolean>): Promise<boolean>
  /**
   * Runs the user's check on what `save` or `merge` gave last, or on `commit`. What it writes is
   * undone afterwards, except for ignored files. If `run` throws, that is left to the next operation,
   * since the worktree may be another worker's by then.
   */
  check<T>(run: () => Promise<T>, commit?: string): Promise<T>

  /**
   * Call it before each round but the first. It goes back to the attempt's branch and merges the
   * target in. Files in conflict are left with markers, and editing them is all it takes: `save`
   * concludes the merge.
   */
  catchUp(): Promise<{ readonly base: string; readonly conflicts: readonly string[] }>
  /**
   * Commits what the agent left to the attempt's branch, whatever it did with git meanwhile. With a
   * remote, it pushes the branch. Called again with nothing new, it gives the same commit.
   */
  save(message: string): Promise<SavedWork>
  /**
   * Makes a commit whose parents are the target's head and `commit`, and checks it out here for
   * `check`. No branch moves. If the target holds `commit` already, the merge is the target's head.
   */
  merge(commit: string, message: string): Promise<Merge | Conflict>
  /**
   * The merge with other bytes in one of its files, checked out in its place. If the merge was only
   * the target's head, this is a new commit on that.
   */
  amend(merge: Merge, file: ChangedFile, message: string): Promise<Merge>
}

export interface SavedWork {
  readonly commit: string
  /** The newest commit of the target that the work holds. */
  readonly base: string
  /** Whether any file differs from `base`. */
  readonly changed: boolean
  readonly files: readonly FileChange[]
  /**
   * Why this must not land, in words for the agent: conflict markers, or a submodule at a commit
   * that nobody else can fetch. The work is saved all the same. Treat it as a failed check.
   */
  readonly fault: string | undefined
}

export interface FileChange {
  readonly path: string
  readonly status: 'added' | 'modified' | 'deleted' | 'renamed'
  /** The path before a rename. */
  readonly from?: string
  /** Lines. Both are 0 for a binary file. */
  readonly added: number
  readonly removed: number
  readonly isBinary: boolean
  /** A unified diff. Past some megabytes in all, patches are cut or empty, and `isCut` says so. */
  readonly patch: string
  readonly isCut: boolean
}

export interface Merge {
  readonly outcome: 'merged'
  readonly commit: string
  /** The target's head that was merged. */
  readonly onto: string
}

export interface ChangedFile {
  readonly path: string
  readonly bytes: Uint8Array
}

export interface Conflict {
  readonly outcome: 'conflict'
  readonly files: readonly string[]
}

export type Landing =
  /** Also when the target held the merge already. */
  | { readonly outcome: 'landed' }
  /** Another got there first. Merge and check again. */
  | { readonly outcome: 'moved' }
  /**
   * Nothing moved, and the same merge may be tried again. `blocked`: the target is checked out and
   * cannot be fast-forwarded there now. `rejected`: the remote refuses the push, as for a protected
   * branch. `unreachable`: the remote does not answer.
   */
  | { readonly outcome: 'blocked' | 'rejected' | 'unreachable'; readonly why: string }
