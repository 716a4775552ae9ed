import { stageStore } from '../adapters/stores/location/staged-store.js'
import { placeWithoutLeftovers } from '../adapters/stores/sqlite/side-files.js'
import { openWorkspace } from '../composition/open-workspace.js'
import type { BackupReport } from '../domain/upkeep/index.js'
import type { Workspace } from '../domain/workspace/index.js'
import { PleachError } from '../ports/index.js'
import { missingPath, missingSchema } from './missing-store.js'

/** A mistyped path or schema must not become a new workspace, and then an empty backup. */
export async function requireWorkspaceToBackUp(store: string): Promise<void> {
  const missing = missingPath(store) ?? (await missingSchema(store))
  if (missing === undefined) return
  throw new PleachError(
    'not_found',
    `There is no workspace in ${missing}, so there is nothing to back up. Name one with --store.`,
  )
}

/** Restores into a new local store, which appears at its path only once it is whole. */
export function restoreIntoNewStore(
  address: { readonly kind: 'sqlite' | 'dir'; readonly path: string },
  restore: (workspace: Workspace) => Promise<BackupReport>,
): Promise<BackupReport> {
  const destination = () =>
    address.kind === 'sqlite' ? placeWithoutLeftovers(address.path) : address.path
  return stageStore(destination, async (path) => {
    const workspace = await openWorkspace({ store: `${address.kind}:${path}` })
    return restore(workspace).finally(() => workspace.close())
  })
}
