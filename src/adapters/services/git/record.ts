// What a restart needs to know of a worktree. It is written before the step that it tells of.

import * as z from 'zod'
import { textAt } from './files.js'

const byProduct = z.lazy(() =>
  z.object({
    path: z.string(),
    stamp: z.string(),
    isTracked: z.boolean(),
    /** For an edit of a tracked file, which a checkout undoes: its id before, and its bytes after. */
    edit: z.object({ blob: z.string(), base64: z.string() }).optional(),
  }),
)

const worktreeRecord = z.lazy(() =>
  z.object({
    /**
     * `absent`: half made or half removed. `working`: it may hold work that no branch has.
     * `scratch`: the branch has all the work, and what differs here is from a merge or a check.
     */
    phase: z.enum(['absent', 'working', 'scratch']),
    gitDir: z.string(),
    base: z.string(),
    isSetUp: z.boolean(),
    byProducts: z.array(byProduct),
    /** Whether a check has run since the files were last put right. */
    isChecked: z.boolean(),
    /** How a merge was left when nothing of ours ran on it, so that a person's edits show. */
    resting: z
      .object({
        commit: z.string(),
        files: z.array(z.object({ path: z.string(), stamp: z.string() })),
      })
      .optional(),
    /** While the setup runs: the work that was uncommitted before it. */
    beforeSetup: z.array(z.string()).optional(),
    /** Where a rebase began that the agent left half done, until `save` has said so. */
    rebased: z.string().optional(),
  }),
)

export type ByProduct = z.infer<typeof byProduct>
export type Stamped = Pick<ByProduct, 'path' | 'stamp'>
export type WorktreeRecord = z.infer<typeof worktreeRecord>

export const ABSENT: WorktreeRecord = {
  phase: 'absent',
  gitDir: '',
  base: '',
  isSetUp: false,
  byProducts: [],
  isChecked: false,
}

/** Undefined also for one that a power cut has damaged. */
export function recordAt(path: string): WorktreeRecord | undefined {
  try {
    return worktreeRecord.parse(JSON.parse(textAt(path) ?? ''))
  } catch {
    return undefined
  }
}
