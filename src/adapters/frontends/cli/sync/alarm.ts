import { type FSWatcher, watch } from 'node:fs'
import { basename, dirname } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { PleachError } from '../../../../ports/index.js'
import { codeOf } from '../disk/file-faults.js'

/** A save or a checkout is a burst of changes, which has ended after this long without one. */
const QUIET_MS = 200
/** A tree that never rests is still synced. */
const LONGEST_BURST_MS = 3000

/** Wakes a watch when something that it follows has changed. */
export class Alarm {
  private readonly folders = new Map<string, { watcher: FSWatcher; names: Set<string> }>()
  private hasRung = false
  private wake: (() => void) | undefined

  constructor(private readonly signal: AbortSignal) {
    signal.addEventListener('abort', () => this.wake?.())
  }

  ring(): void {
    this.hasRung = true
    this.wake?.()
  }

  /** Until it has rung and all is quiet again, or the signal ends the watch. */
  async wait(): Promise<void> {
    if (!this.hasRung && !this.signal.aborted)
      await new Promise<void>((resolve) => (this.wake = resolve))

    for (let waited = 0; this.hasRung && waited < LONGEST_BURST_MS; waited += QUIET_MS) {
      this.hasRung = false
      await this.pause(QUIET_MS)
    }
  }

  pause(ms: number): Promise<void> {
    return sleep(ms, undefined, { signal: this.signal }).catch(() => undefined)
  }

  /** Through its folder, since editors and git replace a file; and the folders up to `top` too. */
  follow(path: string, top = dirname(path)): void {
    const folder = dirname(path)
    this.namesIn(folder)?.add(basename(path))
    if (folder !== top && folder !== path) this.follow(folder, top)
  }

  /** A folder that was replaced has to be watched anew, so each round starts afresh. */
  forget(): void {
    for (const { watcher } of this.folders.values()) watcher.close()
    this.folders.clear()
  }

  private namesIn(folder: string): Set<string> | undefined {
    const known = this.folders.get(folder)
    if (known) return known.names

    const names = new Set<string>()
    try {
      const watcher = watch(folder, (_, name) => {
        if (name === null || names.has(name)) this.ring()
      })
      this.folders.set(folder, { watcher: watcher.on('error', () => this.ring()), names })
      return names
    } catch (cause) {
      if (['ENOENT', 'ENOTDIR'].includes(codeOf(cause))) return undefined
      throw new PleachError(
        'unavailable',
        `Cannot watch ${folder}: the system says ${codeOf(cause)}. Close other programs that watch files, or sync without --watch.`,
        { cause },
      )
    }
  }
}
