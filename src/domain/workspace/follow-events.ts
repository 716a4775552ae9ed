import type { WorkspaceEvent } from '../core/index.js'

// pleach/client bundles this, so it imports no code.

const WAIT_SECONDS = 50
const FIRST_PAUSE_MS = 100
const LONGEST_PAUSE_MS = 5000

export interface EventsOptions {
  /** The `seq` of the last event that you have handled; 0 for the start. Unless given, now. */
  readonly after?: number
  /** Only about this Creative, what is under it, and their topics. */
  readonly under?: number
  /** Ends the iteration, with no error. */
  readonly signal?: AbortSignal
}

/** Where the pages of `event_list` come from. */
export interface EventSource {
  list(
    args: { after?: number; under?: number; wait: number },
    signal?: AbortSignal,
  ): Promise<{ readonly events: readonly WorkspaceEvent[]; readonly next_after: number }>
  /** Whether to ask again after this error. */
  isPassing(error: unknown): boolean
  pause(ms: number, signal?: AbortSignal): Promise<void>
  isClosed?(): boolean
}

/** Each event once and in order, for ever. It asks for more only as the reader takes them. */
export async function* followEvents(
  source: EventSource,
  { after, under, signal }: EventsOptions = {},
): AsyncGenerator<WorkspaceEvent, void> {
  const isOver = (): boolean => Boolean(signal?.aborted || source.isClosed?.())
  let pauseMs = FIRST_PAUSE_MS

  while (!isOver()) {
    // "Now" is fixed first, so that an outage during the wait skips nothing.
    const wait = after === undefined ? 0 : WAIT_SECONDS
    const page = await source.list({ after, under, wait }, signal).catch((error: unknown) => {
      if (!isOver() && !source.isPassing(error)) throw error
    })
    if (!page) {
      if (!isOver()) await source.pause(pauseMs, signal)
      pauseMs = Math.min(pauseMs * 2, LONGEST_PAUSE_MS)
      continue
    }

    pauseMs = FIRST_PAUSE_MS
    after = page.next_after
    for (const event of page.events) {
      if (isOver()) return
      yield event
    }
  }
}
