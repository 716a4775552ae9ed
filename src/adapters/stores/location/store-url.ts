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

/** A store's URL, with its path if it is local. */
export function placeOf(url: string): { readonly url: string; readonly path?: string } {
  const address = parseStoreUrl(url)
  return { url, path: 'path' in address ? address.path : undefined }
}

/** The URL by which another process reaches the store, from any folder. */
export function sharedStoreUrl(url: string): string {
  const address = parseStoreUrl(url)
  if (address.kind === 'sqlite') return address.path
  if (address.kind === 'dir') return `dir:${address.path}`
  if (address.kind === 'postgres') return url
  throw new PleachError(
    'invalid',
    'A store in memory ends with its process, so a client cannot share it. Name a file, or leave --store out.',
  )
}
