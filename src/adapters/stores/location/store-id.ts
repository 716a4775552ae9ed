import { realpathSync } from 'node:fs'
import type { Digest } from '../../../ports/index.js'
import { parseStoreUrl } from './store-url.js'

/** Names an existing store to other processes, with no password. One in memory has no such name. */
export function storeIdOf(url: string, digest: Digest): string | undefined {
  const address = parseStoreUrl(url)
  if (address.kind === 'memory') return undefined
  return digest.of('path' in address ? realpathSync(address.path) : url)
}
