import type { Scope } from '../core/index.js'
import type { Reading } from '../planning/index.js'
import type { SyncInput } from './input.js'
import { type Base, NO_BASE } from './merge/index.js'
import { type Files, readFiles } from './read-files.js'
import { type FirstFooting, firstFooting } from './ties/first-footing.js'
import { footingOf, withThoseBetween } from './ties/footing.js'
import { baseFrom, importedAt, mayBeInOrder, wasAllTasks, wasInOrder } from './ties/import-base.js'
import { baseOf, type StoredTie } from './ties/stored.js'

/** What a merge starts from. */
export interface Start extends Files {
  readonly reading: Reading
  readonly footing: FirstFooting
  readonly base: Base
}

export async function laterStart(
  scope: Scope,
  input: SyncInput,
  reading: Reading,
  stored: StoredTie,
): Promise<Start> {
  const base = baseOf(stored)
  const files = await readFiles(scope.services, input, reading, base)
  return { ...files, reading, base, footing: await footingOf(scope, stored) }
}

/** A file that was imported before is read as it was then, unless the caller says how. */
export async function firstStart(scope: Scope, input: SyncInput, given: Reading): Promise<Start> {
  const files = await readFiles(scope.services, input, given, NO_BASE)
  const found = await firstFooting(scope, input, files.file.items)
  const footing = { ...found, tops: await withThoseBetween(scope, found) }
  const imported = await importedAt(scope, footing, files.file.items)
  if (!imported) return { ...files, reading: given, footing, base: NO_BASE }

  const asGiven = { ...files, reading: given, footing, base: baseFrom(imported, given) }
  const allTasks = input.all_tasks ?? wasAllTasks(imported)
  const inOrder = input.in_order ?? mayBeInOrder(imported)
  for (const reading of [inOrder, given.inOrder].map((one) => ({ inOrder: one, allTasks }))) {
    if (reading.inOrder === given.inOrder && allTasks === given.allTasks) break
    const reread = await readFiles(scope.services, input, reading, NO_BASE)
    const again = await importedAt(scope, footing, reread.file.items)
    if (again && (reading.inOrder === given.inOrder || wasInOrder(again)))
      return { ...reread, reading, footing, base: baseFrom(again, reading) }
  }
  return asGiven
}
