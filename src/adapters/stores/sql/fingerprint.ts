import { fingerprint } from '../../../domain/core/index.js'
import type { Schema } from '../../../ports/index.js'

/** Stored beside the version, so that a start can tell that no table needs a change. */
export function fingerprintOf(schema: Schema): string {
  return fingerprint(JSON.stringify(schema.tables))
}
