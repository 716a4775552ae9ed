import type { Reader, Writer } from '../../../ports/index.js'
import type { WriteScope } from '../commands/scope.js'
import type { Table } from '../tables/table.js'
import { formatNumber } from '../text/words.js'
import type { AlsoErased, Erasure } from './erasure.js'
import type { Module } from './module.js'

/** Has every module condemn and then purge, and adds up what they tell. */
export async function erase(
  scope: WriteScope,
  modules: readonly Module[],
  erasure: Erasure,
): Promise<AlsoErased> {
  await condemn(scope.tx, modules, erasure)

  const also: Record<string, number> = {}
  for (const module of modules) {
    const counts = Object.entries((await module.purge?.(scope, erasure)) ?? {})
    for (const [what, count] of counts) if (count > 0) also[what] = (also[what] ?? 0) + count
  }
  return also
}

export function alsoErasedLines(also: AlsoErased): string[] {
  return Object.entries({ ...also }).map(
    ([what, count]) => `- Affected too, ${what.replaceAll('_', ' ')}: ${formatNumber(count)}`,
  )
}

/** Sets the columns that `revise` gives for each row, where they differ. Gives how many rows did. */
export async function reviseRows<Fields extends object, Index extends string>(
  tx: Writer,
  table: Table<Fields, Index>,
  revise: (row: Fields & { id: number }) => Partial<Fields>,
): Promise<number> {
  let count = 0
  for await (const chunk of table.scan(tx)) {
    const changes = chunk.flatMap((row) => {
      const change = { ...revise(row), id: row.id }
      return JSON.stringify({ ...row, ...change }) === JSON.stringify(row) ? [] : [change]
    })
    await table.update(tx, changes)
    count += changes.length
  }
  return count
}

/** Copies have copies, as when a run has read another's question, so it asks until none is new. */
async function condemn(tx: Reader, modules: readonly Module[], erasure: Erasure): Promise<void> {
  for (let before = -1; before < erasure.size;) {
    before = erasure.size
    for (const module of modules) await module.condemn?.(tx, erasure)
  }
}
