import type { Scope } from '../../core/index.js'
import type { Creative } from '../../tree/index.js'
import { Children } from '../read/children.js'

export interface Found {
  /** From the top down, each with its depth from 0. A link counts as what it shows. */
  readonly rows: readonly { readonly creative: Creative; readonly depth: number }[]
  /** The search stopped before the end. */
  readonly isPartial: boolean
}

/**
 * What `isWanted` among the first `most` Creatives that the caller sees under `top`. It goes down
 * only through what is wanted.
 */
export async function firstUnder(
  scope: Scope,
  top: Creative,
  most: number,
  isWanted: (creative: Creative) => boolean,
): Promise<Found> {
  const children = new Children(scope, most + 1, false)
  const rows: Found['rows'][number][] = []
  let looked = 0

  const visit = async (parent: Creative, depth: number): Promise<void> => {
    for await (const chunk of children.of(parent, depth)) {
      for (const { content } of chunk) {
        if (++looked > most) return
        if (!isWanted(content)) continue
        rows.push({ creative: content, depth })
        await visit(content, depth + 1)
      }
      if (looked > most) return
    }
  }
  await visit(top, 0)
  return { rows, isPartial: looked > most }
}
