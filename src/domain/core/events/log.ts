import type { Reader, Store, Writer } from '../../../ports/index.js'
import { integer, json, text } from '../tables/columns.js'
import { defineTable, type RowOf } from '../tables/table.js'
import type { Whereabouts } from './kind.js'

// Ids are given before a commit, so a low one can become visible after a high one. Writers
// therefore only add to `pendingEvents`, and share nothing. A reader first moves what is committed
// there to `eventLog`, whose ids are the sequence numbers.

const KEPT_MS = 30 * 24 * 60 * 60 * 1000

/** For each transaction, so that a backlog never holds the store for long. */
const AT_ONCE = 500

const columns = {
  at: integer,
  /** 0 for what time brought about. */
  actor_id: integer,
  /** The table whose kind of event it is. */
  source: text,
  type: text,
  ids: json<readonly number[]>(),
  fields: json<readonly string[]>(),
  /** Where its rows were before, if they moved: whoever knew them there has to hear of it. */
  former: json<readonly Whereabouts[]>(),
}

export const pendingEvents = defineTable('pending_events', { columns, transient: true })
export const eventLog = defineTable('event_log', { columns, transient: true })

/** Where each deleted row was last, for as long as events may name it. */
export const lastPlaces = defineTable('last_places', {
  columns: { source: text, row_id: integer, place: json<Whereabouts>(), at: integer },
  indexes: { row: ['source', 'row_id'] },
  transient: true,
})

export type LoggedEvent = RowOf<typeof eventLog>

/** The first event of a log that lacks its beginning. */
const GAPS = ['log.pruned', 'log.restored', 'log.upgraded'] as const

function gap(type: (typeof GAPS)[number], id: number, at: number): LoggedEvent {
  return { id, at, actor_id: 0, source: '', type, ids: [], fields: [], former: [] }
}

export function isGap({ type }: LoggedEvent): boolean {
  return GAPS.some((one) => one === type)
}

export async function lastSeq(tx: Reader): Promise<number> {
  return (await eventLog.first(tx, { index: 'id', descending: true }))?.id ?? 0
}

/** An upgrade has no clock, so its event has no time. */
export async function markUpgrade(tx: Writer): Promise<void> {
  // In the restore of an older backup, `restartLog` follows.
  if ((await lastSeq(tx)) === 0) await eventLog.insert(tx, [gap('log.upgraded', 1, 0)])
}

/**
 * The numbers go on from the time in microseconds. So they are above any that the backup's source
 * has given since, and each of its readers is found to be behind.
 */
export async function restartLog(tx: Writer, now: number): Promise<void> {
  const id = Math.max(now * 1000, (await lastSeq(tx)) + 1)
  for (const table of [pendingEvents, eventLog, lastPlaces])
    for await (const rows of table.scan(tx)) await table.delete(tx, rows)
  await eventLog.insert(tx, [gap('log.restored', id, now)])
}

const numberings = new WeakMap<Store, { running: Promise<unknown>; next?: Promise<void> }>()

/** Numbers all that was committed before the call. Callers who come at once share the work. */
export function numberEvents(store: Store): Promise<void> {
  const state = numberings.get(store) ?? { running: Promise.resolve() }
  numberings.set(store, state)
  return (state.next ??= state.running.then(() => {
    const run = numberAll(store)
    state.next = undefined
    state.running = Promise.allSettled([run])
    return run
  }))
}

async function numberAll(store: Store): Promise<void> {
  for (;;) {
    // Found outside the write, where reading the range would conflict with every writer.
    const found = await store.read((tx) =>
      tx.find(pendingEvents.schema, { index: 'id', limit: AT_ONCE }),
    )
    if (found.length === 0) return

    const ids = found.map(({ id }) => id)
    await store.write(async (tx) => {
      // Another process may have been quicker.
      const rows = await pendingEvents.get(tx, ids)
      if (rows.length === 0) return

      const last = await lastSeq(tx)
      await eventLog.insert(
        tx,
        rows.map((row, at) => ({ ...row, id: last + 1 + at })),
      )
      await pendingEvents.delete(tx, rows)
    })
    if (found.length < AT_ONCE) return
  }
}

/** Drops the old events. With none it only reads. */
export async function pruneEvents(store: Store, now: number): Promise<void> {
  const before = now - KEPT_MS
  while (await store.read((tx) => hasOldEvents(tx, now))) {
    await numberEvents(store)
    if (!(await store.write((tx) => dropOld(tx, before)))) return
  }
}

export async function hasOldEvents(tx: Reader, now: number): Promise<boolean> {
  const [logged, place, pending] = await Promise.all([
    eventLog.find(tx, { index: 'id', limit: 2 }),
    lastPlaces.first(tx, { index: 'id' }),
    pendingEvents.first(tx, { index: 'id' }),
  ])
  const first = logged.find((one) => !isGap(one))
  return [first, place, pending].some((row) => row !== undefined && row.at < now - KEPT_MS)
}

/** Gives whether it dropped anything. */
async function dropOld(tx: Writer, before: number): Promise<boolean> {
  const oldest = { index: 'id', limit: AT_ONCE } as const
  const places = (await lastPlaces.find(tx, oldest)).filter(({ at }) => at < before)
  await lastPlaces.delete(tx, places)

  const rows = await eventLog.find(tx, oldest)
  const kept = rows.findIndex((row) => !isGap(row) && row.at >= before)
  const old = kept === -1 ? rows : rows.slice(0, kept)
  const last = old.at(-1)
  if (!last || isGap(last)) return places.length > 0

  await eventLog.delete(tx, old.slice(0, -1))
  await eventLog.update(tx, [gap('log.pruned', last.id, last.at)])
  return true
}
