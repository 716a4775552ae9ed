import { isUnusedFolder } from '../adapters/stores/filesystem/unused-folder.js'
import { parseStoreUrl } from '../adapters/stores/location/store-url.js'
import { isUnused } from '../adapters/stores/sqlite/side-files.js'
import { openWorkspace } from '../composition/open-workspace.js'
import { PleachError } from '../ports/index.js'

/** The path of a local store that has not been made yet. */
export function missingPath(store: string): string | undefined {
  const address = parseStoreUrl(store)
  if (!('path' in address)) return undefined

  const isMissing = address.kind === 'dir' ? isUnusedFolder : isUnused
  return isMissing(address.path) ? address.path : undefined
}

/** Names a Postgres schema that holds no workspace. Looking makes none. */
export async function missingSchema(store: string): Promise<string | undefined> {
  if (parseStoreUrl(store).kind !== 'postgres') return undefined

  const { PostgresStore } = await import('../adapters/stores/postgres/index.js')
  const { NotLaidOut } = await import('../adapters/stores/postgres/errors.js')
  try {
    await (
      await openWorkspace({ store: new PostgresStore({ url: store, migrate: false }) })
    ).close()
    return undefined
  } catch (error) {
    if (!(error instanceof PleachError && error.cause instanceof NotLaidOut)) throw error
    return error.cause.isEmpty ? error.cause.where : undefined
  }
}
