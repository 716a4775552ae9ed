import type { Scope } from '../core/index.js'
import type { Reading } from '../planning/index.js'
import type { SyncInput } from './input.js'
import { type Base, NO_BASE } from './merge/index.js'
import { type Files, readFiles } from './read-files.js'
import { type FirstFooting, firstFooting } from './ties/first-footing.js'
import { footingOf, withThoseBetween } from './ties/footing.js'
import { baseFrom, importAmong, mayBeInOrder, wasAllTasks, wasInOrder } from './ties/import-base.js'
import { loadPasts } from './ties/past.js'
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
  const asGiven = { ...files, reading: given, footing }

  const hasBoth = files.file.items.length > 0 && (footing.tops === 'all' || footing.tops.length > 0)
  const pasts = hasBoth ? await loadPasts(scope, footing) : []
  const imported = importAmong(pasts, files.file.items)
  if (!imported) return { ...asGiven, base: NO_BASE }

  const reread = async (reading: Reading): Promise<Start | undefined> => {
    const read = await readFiles(scope.services, input, reading, NO_BASE)
    const again = importAmong(pasts, read.file.items)
    if (!again || (reading.inOrder !== given.inOrder && !wasInOrder(again))) return undefined
    return { ...read, reading, footing, base: baseFrom(again, reading) }
  }

  const allTasks = input.all_tasks ?? wasAllTasks(imported)
  const inOrder = input.in_order ?? mayBeInOrder(imported)
  let start: Start | undefined
  if (inOrder !== given.inOrder) start = await reread({ inOrder, allTasks })
  if (allTasks !== given.allTasks) start ??= await reread({ ...given, allTasks })
  return start ?? { ...asGiven, base: baseFrom(imported, given) }
}
