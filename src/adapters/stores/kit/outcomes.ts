import { AsyncResource } from 'node:async_hooks'
import { setTimeout as sleep } from 'node:timers/promises'

const FIRST_PAUSE_MS = 2
const LONGEST_PAUSE_MS = 200
/** The host may hold the only connection through which the last look could be made. */
const LAST_LOOK_MS = 1000

export type Outcome = 'open' | 'committed' | 'undone'

interface Joined {
  readonly look: () => Promise<Outcome>
  readonly onCommitted: () => void
  outcome: Outcome
}

/**
 * Finds out how the host's transactions end, which no driver announces. A joined write keeps other
 * writers out until then, so they end in order, and only the oldest has to be watched.
 */
export class Outcomes {
  private readonly open: Joined[] = []
  private watch: { readonly ended: Promise<void>; readonly last: AbortController } | undefined

  follow(look: Joined['look'], onCommitted: Joined['onCommitted']): void {
    // One loop tells them all, each in the asynchronous context of its own caller.
    this.open.push({ look, onCommitted: AsyncResource.bind(onCommitted), outcome: 'open' })
    if (this.watch) return

    const last = new AbortController()
    this.watch = { last, ended: this.watchAll(last.signal) }
  }

  /** Looks once more, so that a commit just before the close is still told. */
  async close(): Promise<void> {
    if (!this.watch) return

    this.watch.last.abort()
    const done = new AbortController()
    await Promise.race([this.watch.ended, pause(LAST_LOOK_MS, done.signal, true)])
    done.abort()
    this.open.length = 0
  }

  private async watchAll(last: AbortSignal): Promise<void> {
    for (let ms = FIRST_PAUSE_MS, isLast = false; this.open.length > 0 && !isLast;) {
      await pause(ms, last, false)
      isLast = last.aborted
      ms = (await this.tellEnded()) ? FIRST_PAUSE_MS : Math.min(LONGEST_PAUSE_MS, ms * 2)
    }
    this.watch = undefined
  }

  /** Gives whether any had ended. */
  private async tellEnded(): Promise<boolean> {
    const [oldest] = this.open
    if (!oldest || !(await hasEnded(oldest))) return false

    await Promise.all(this.open.map(hasEnded))
    const firstOpen = this.open.findIndex(({ outcome }) => outcome === 'open')
    for (const { outcome, onCommitted } of this.open.splice(
      0,
      firstOpen === -1 ? Infinity : firstOpen,
    ))
      if (outcome === 'committed') onCommitted()
    return true
  }
}

async function hasEnded(joined: Joined): Promise<boolean> {
  if (joined.outcome === 'open') joined.outcome = await joined.look().catch((): Outcome => 'open')
  return joined.outcome !== 'open'
}

function pause(ms: number, signal: AbortSignal, ref: boolean): Promise<void> {
  return sleep(ms, undefined, { signal, ref }).catch(() => undefined)
}
