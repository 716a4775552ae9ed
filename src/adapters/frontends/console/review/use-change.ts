import { useEffect, useState } from 'preact/hooks'
import type { ChangedFile, DiffPage } from '../../../../domain/attempts/index.js'
import { RANGES } from '../../../../domain/core/index.js'
import { call } from '../api/calls.js'
import { messageOf } from '../parts/toasts.js'

/** One commit's change, as far as its pages have come. */
export interface Change extends DiffPage {
  readonly isWhole: boolean
}

/** It is not live, so the change stays as it is while a person reads it. A new `turn` loads it again. */
export function useChange(
  id: number,
  attempt: number,
  turn: number,
): { change?: Change; fault?: string } {
  const [loaded, setLoaded] = useState<{ change?: Change; fault?: string }>({})
  useEffect(() => {
    const ending = new AbortController()
    const load = async (): Promise<void> => {
      let files: readonly ChangedFile[] = []
      let cursor: string | undefined
      do {
        const args = { id, attempt, cursor, max_chars: RANGES.maxChars.most }
        const page = await call('attempt_diff', args, { signal: ending.signal })
        files = joined(files, page.files)
        cursor = page.next_cursor
        setLoaded({ change: { ...page, files, isWhole: cursor === undefined } })
      } while (cursor !== undefined)
    }

    setLoaded({})
    load().catch((error: unknown) => {
      if (!ending.signal.aborted) setLoaded({ fault: messageOf(error) })
    })
    return () => ending.abort()
  }, [id, attempt, turn])
  return loaded
}

/** A long patch is spread over pages. */
function joined(before: readonly ChangedFile[], page: readonly ChangedFile[]): ChangedFile[] {
  const [first, ...rest] = page
  const last = before.at(-1)
  if (!first?.patch_offset || !last) return [...before, ...page]
  return [...before.slice(0, -1), { ...last, patch: `${last.patch}${first.patch}` }, ...rest]
}
