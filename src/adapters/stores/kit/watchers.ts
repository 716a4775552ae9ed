interface Watcher {
  readonly tables: readonly string[]
  readonly listener: () => void
}

/** The listeners of a store's `watch`. */
export class Watchers {
  private readonly watchers = new Set<Watcher>()
  private stopSource: (() => void) | undefined

  /** `startSource` looks out for other processes' commits, and runs only while someone listens. */
  constructor(private readonly startSource?: () => () => void) {}

  add(tables: readonly string[], listener: () => void): () => void {
    const watcher = { tables, listener }
    this.watchers.add(watcher)
    this.stopSource ??= this.startSource?.()

    return () => {
      this.watchers.delete(watcher)
      if (this.watchers.size === 0) this.clear()
    }
  }

  /** With no tables given, any of them may have changed. */
  notify(changed?: ReadonlySet<string>): void {
    for (const watcher of this.watchers) {
      if (changed && !watcher.tables.some((table) => changed.has(table))) continue
      // Apart from the commit, so that a listener's fault cannot fail a write that succeeded.
      queueMicrotask(() => {
        if (this.watchers.has(watcher)) watcher.listener()
      })
    }
  }

  clear(): void {
    this.watchers.clear()
    this.stopSource?.()
    this.stopSource = undefined
  }
}
