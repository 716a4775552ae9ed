import { useLayoutEffect, useState } from 'preact/hooks'

/** A value that lives outside any component, and redraws those that use it. */
export class Shared<T> {
  private readonly listeners = new Set<() => void>()

  constructor(public value: T) {}

  set(value: T): void {
    if (value === this.value) return
    this.value = value
    for (const listener of this.listeners) listener()
  }

  listen(listener: () => void): () => void {
    this.listeners.add(listener)
    return () => void this.listeners.delete(listener)
  }
}

export function useShared<T>(shared: Shared<T>): T {
  const [, redraw] = useState({})
  useLayoutEffect(() => shared.listen(() => redraw({})), [shared])
  return shared.value
}
