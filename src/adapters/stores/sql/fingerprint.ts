import { fingerprint, isHostTable } from '../../../domain/core/index.js'
import type { Schema } from '../../../ports/index.js'
import type { Stamp } from '../kit/errors.js'

/**
 * Stored beside the version, so that a start can tell that no table needs a change. Each table of a
 * host has its own part, which a process that lacks the table takes over from the `stored` text.
 */
export function fingerprintOf({ tables, revision }: Schema, stored: unknown): string {
  const hosts = tables.filter(isHostTable)
  const others = (String(stored).split('#')[2]?.split(' ') ?? []).filter(
    (part) => !hosts.some(({ name }) => part.startsWith(`${name}=`)),
  )
  const parts = hosts.map((table) => `${table.name}=${fingerprint(JSON.stringify(table))}`)
  const ofHosts = [...others, ...parts].sort().join(' ')

  const own = fingerprint(JSON.stringify(tables.filter((table) => !isHostTable(table))))
  // The revision is here because the table that release 1 made has no column for it.
  return ofHosts ? `${own}#${revision ?? 0}#${ofHosts}` : own + (revision ? `#${revision}` : '')
}

export function stampOf([version, stored]: readonly unknown[]): Stamp {
  return { version: Number(version), revision: Number(String(stored).split('#')[1] ?? 0) }
}
