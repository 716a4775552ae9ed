import { AsyncLocalStorage } from 'node:async_hooks'
import type { Ambient } from '../domain/workspace/index.js'

export function asyncAmbient(): Ambient {
  const storage = new AsyncLocalStorage<unknown>()
  let running = 0
  return {
    current: () => storage.getStore(),
    async run(value, work) {
      running += 1
      try {
        return await storage.run(value, work)
      } finally {
        // While it is enabled, every promise of the process costs more.
        if (--running === 0) storage.disable()
      }
    },
  }
}
