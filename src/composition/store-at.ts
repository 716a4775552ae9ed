import { parseStoreUrl } from '../adapters/stores/location/store-url.js'
import type { Store } from '../ports/index.js'

/** A driver is loaded only when its store is asked for. */
export async function storeAt(url: string): Promise<Store> {
  const address = parseStoreUrl(url)
  switch (address.kind) {
    case 'memory':
      return new (await import('../adapters/stores/memory/index.js')).MemoryStore()
    case 'postgres':
      return new (await import('../adapters/stores/postgres/index.js')).PostgresStore({ url })
    case 'dir':
      return new (await import('../adapters/stores/filesystem/index.js')).FilesystemStore({
        path: address.path,
      })
    case 'sqlite':
      return new (await import('../adapters/stores/sqlite/index.js')).SqliteStore({
        path: address.path,
      })
  }
}
