import type { Reader } from '../../../ports/index.js'
import { byId, damagedRow } from '../../core/index.js'
import { type Connection, readConnection, readTrigger, type Trigger } from './definitions.js'
import { type Entity, type EntityVersion, entityVersions } from './entities.js'

// `apply` checks whatever it stores, so a version that is missing or unreadable is damage.

/** Gives the newest version of any of these entities. */
export async function loadVersions(
  tx: Reader,
  rows: readonly Entity[],
): Promise<(entity: Entity) => EntityVersion> {
  const ids = rows.map((entity) => entity.version_id)
  const versions = byId(await entityVersions.get(tx, ids))
  return ({ version_id }) => versions.get(version_id) ?? refuseDamaged(version_id, 'is missing')
}

export async function loadConnection(tx: Reader, entity: Entity): Promise<Connection> {
  return storedConnection(await entityVersions.getKnown(tx, entity.version_id))
}

export function storedConnection({ id, content }: EntityVersion): Connection {
  return readConnection(content) ?? refuseDamaged(id)
}

export function storedTrigger({ id, content }: EntityVersion): Trigger {
  return readTrigger(content) ?? refuseDamaged(id)
}

export function refuseDamaged(versionId: number, what = 'cannot be read'): never {
  throw damagedRow(entityVersions.schema, versionId, what)
}
