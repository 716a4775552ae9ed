import { resolve } from 'node:path'
import { PleachError } from '../../../ports/index.js'

export type StoreAddress =
  | { readonly kind: 'memory' }
  | { readonly kind: 'sqlite' | 'dir'; readonly path: string }
  | { readonly kind: 'postgres' }

const FORMS = 'sqlite:PATH, a bare path, postgres://…, dir:PATH or memory:'

export function parseStoreUrl(url: string): StoreAddress {
  // One letter before the colon is a Windows drive.
  const [, scheme = 'sqlite', rest = url] = /^([a-z][a-z\d+]+):(.*)$/is.exec(url) ?? []
  const kind = scheme.toLowerCase()
  if (kind === 'memory' || url === ':memory:' || rest === ':memory:') return { kind: 'memory' }
  if (kind === 'postgres' || kind === 'postgresql') return { kind: 'postgres' }
  if (kind !== 'sqlite' && kind !== 'dir') {
    throw new PleachError('invalid', `pleach has no store of the kind ${kind}:. Use ${FORMS}.`)
  }

  const path = rest.replace(/^\/\//, '')
  if (path.trim() === '') throw new PleachError('invalid', `The store has no path. Use ${FORMS}.`)
  return { kind, path: resolve(path) }
}
