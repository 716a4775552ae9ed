import * as z from 'zod'
import { field, LIMITS } from '../../core/index.js'

export interface LineComment {
  readonly path: string
  /** In the file as the reviewed commit has it. Without it, the comment is on the whole file. */
  readonly line?: number
  readonly text: string
}

/** All that a reviewer says. */
export interface Remarks {
  readonly comments: string
  readonly line_comments: readonly LineComment[]
}

const PATH = { max: 1000, of: 'characters in the path of a comment' }

export const lineCommentsField = () =>
  z
    .array(
      z.object({
        path: field.line('The file', PATH).refine(Boolean, 'must name a file'),
        line: z.int().min(1).optional().describe('Its line in the reviewed commit'),
        text: z.string().trim().min(1).check(field.within(LIMITS.reason)),
      }),
    )
    .check(field.within(LIMITS.lineComments))
    .optional()
    .describe('Comments on single files or lines')

export function remarksOf({ comments = '', line_comments = [] }: Partial<Remarks>): Remarks {
  return { comments, line_comments }
}
