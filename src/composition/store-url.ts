import { resolve } from 'node:path'
import { PleachError } from '../domain/commands/refusal.js'
import type { Store } from '../ports/index.js'

export type StoreAddress =
  { readonly kind: 'memory' } | { readonly kind: 'sqlite'; readonly path: string }

const FORMS = 'sqlite:PATH, a bare path, or memory:'

export function parseStoreUrl(url: string): StoreAddress {
  // One letter before the colon is a Windows drive.
  const [, scheme = 'sqlite', rest = url] = /^([a-z][a-z\d+]+):(.*)$/is.exec(url) ?? []
  const kind = scheme.toLowerCase()
  if (kind === 'memory' || url === ':memory:' || rest === ':memory:') return { kind: 'memory' }
  if (kind !== 'sqlite') {
    throw new PleachError('invalid', `pleach has no store of the kind ${kind}:. Use ${FORMS}.`)
  }

  const path = rest.replace(/^\/\//, '')
  if (path.trim() === '') throw new PleachError('invalid', `The store has no path. Use ${FORMS}.`)
  return { kind, path: resolve(path) }
}

/** A driver is loaded only when its store is asked for. */
export async function storeAt(url: string): Promise<Store> {
  const address = parseStoreUrl(url)
  switch (address.kind) {
    case 'memory':
      return new (await import('../adapters/memory/index.js')).MemoryStore()
    case 'sqlite':
      return new (await import('../adapters/sqlite/index.js')).SqliteStore({ path: address.path })
  }
}
