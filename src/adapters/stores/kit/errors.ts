import { type Schema, StoreError, type TableSchema } from '../../../ports/index.js'

export type Stamp = Pick<Schema, 'version' | 'revision'>

export function refuseNewerFormat(where: string, found: Stamp, known: Stamp): void {
  if (found.version > known.version)
    throw new StoreError(
      'newer',
      `${where} has format version ${found.version}, and this pleach reads up to ${known.version}. Upgrade pleach.`,
    )
  // A host's wrapper may pass on no revision. The workspace then checks the steps itself.
  if (found.version === known.version && (found.revision ?? 0) > (known.revision ?? Infinity))
    throw new StoreError(
      'newer',
      `${where} has had migration steps that this pleach does not know. Upgrade pleach.`,
    )
}

export function duplicateError(table: TableSchema, cause?: unknown): StoreError {
  return new StoreError('duplicate', `That already exists in ${table.name}.`, { cause })
}
