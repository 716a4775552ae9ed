import type { Scope } from '../../core/index.js'
import { type Creative, loadArchivers, see, type Seen } from '../../tree/index.js'

/** Those that the caller may read, and that lie under nothing archived. */
export async function seeInUse(scope: Scope, rows: readonly Creative[]): Promise<Seen[]> {
  const inUse = (await withArchivedAbove(scope, rows)).filter((row) => !row.archived)
  return see(scope, inUse)
}

/** What lies under something archived was put away with it, and comes back marked so. */
export async function withArchivedAbove(
  { tx }: Scope,
  rows: readonly Creative[],
): Promise<Creative[]> {
  const archiverOf = await loadArchivers(tx, rows)
  return rows.map((row) => (archiverOf(row) ? { ...row, archived: true } : row))
}
