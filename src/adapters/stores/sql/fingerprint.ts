import { fingerprint } from '../../../domain/core/index.js'
import type { Schema } from '../../../ports/index.js'
import type { Stamp } from '../kit/errors.js'

/** Stored beside the version, so that a start can tell that no table needs a change. */
export function fingerprintOf({ tables, revision }: Schema): string {
  // The revision is here because the table that release 1 made has no column for it.
  return fingerprint(JSON.stringify(tables)) + (revision ? `#${revision}` : '')
}

export function stampOf([version, stored]: readonly unknown[]): Stamp {
  return { version: Number(version), revision: Number(String(stored).split('#')[1] ?? 0) }
}
