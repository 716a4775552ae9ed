import type { Landing, Merge } from '../../../ports/index.js'

/** The branch that work lands on, here or on a remote. */
export interface Target {
  /** The ref of this repository that has its head as last seen. */
  readonly ref: string
  /** Brings `ref` up to date. */
  refresh(): Promise<void>
  land(merge: Merge): Promise<Landing>

  /** Lets other machines have a commit of an attempt. */
  publish(branch: string, commit: string): Promise<void>
  /** Gets all that was published of an attempt, and gives its branch's commit there. */
  retrieve(branch: string): Promise<string | undefined>
  /** Removes a published branch, unless it has moved on from `commit`. */
  withdraw(branch: string, commit: string): Promise<void>
}
