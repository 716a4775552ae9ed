import { setTimeout as sleep } from 'node:timers/promises'

const LONGEST_PAUSE_MS = 200
/** The host may hold the only connection through which the last look could be made. */
const LAST_LOOK_MS = 1000

export type Outcome = 'open' | 'committed' | 'undone'

/** Finds out how the host's transactions end, which no driver announces. */
export class Outcomes {
  private readonly following = new Map<Promise<void>, AbortController>()

  follow(look: () => Promise<Outcome>, onCommitted: () => void): void {
    const last = new AbortController()
    const followed = outcomeOf(look, last.signal).then((outcome) => {
      if (this.following.delete(followed) && outcome === 'committed') onCommitted()
    })
    this.following.set(followed, last)
  }

  /** Looks once more at each, so that a commit just before the close is still told. */
  async close(): Promise<void> {
    if (this.following.size === 0) return

    for (const last of this.following.values()) last.abort()
    const done = new AbortController()
    await Promise.race([Promise.all(this.following.keys()), pause(LAST_LOOK_MS, done.signal, true)])
    done.abort()
    this.following.clear()
  }
}

async function outcomeOf(look: () => Promise<Outcome>, last: AbortSignal): Promise<Outcome> {
  for (let ms = 2; ; ms = Math.min(LONGEST_PAUSE_MS, ms * 2)) {
    await pause(ms, last, false)
    const isLast = last.aborted
    const outcome = await look().catch((): Outcome => 'open')
    if (outcome !== 'open' || isLast) return outcome
  }
}

function pause(ms: number, signal: AbortSignal, ref: boolean): Promise<void> {
  return sleep(ms, undefined, { signal, ref }).catch(() => undefined)
}
