import type { Database } from 'better-sqlite3'
import { Queue } from '../kit/queue.js'
import type { Watchers } from '../kit/watchers.js'

/** What the stores on one connection have in common. A host may hand its database to several. */
export interface Sharing {
  /** One transaction at a time has the connection. */
  readonly transactions: Queue
  /** SQLite tells a connection nothing of its own commits, so the stores tell each other. */
  readonly audience: Set<Watchers>
}

const byDatabase = new WeakMap<Database, Sharing>()

export function sharingOf(database: Database | undefined): Sharing {
  const sharing = (database && byDatabase.get(database)) ?? {
    transactions: new Queue(),
    audience: new Set(),
  }
  if (database) byDatabase.set(database, sharing)
  return sharing
}
