import * as nodeFs from 'node:fs'
import { canonicalJson, closedStoreError } from '../../../domain/core/index.js'
import {
  type Reader,
  type Schema,
  type Store,
  StoreError,
  type Upgrade,
  type Writer,
} from '../../../ports/index.js'
import { warnOfUnknown } from '../../kit/warnings.js'
import type { Stamp } from '../kit/errors.js'
import { lend } from '../kit/lend.js'
import { Queue } from '../kit/queue.js'
import { planUpgrade } from '../kit/upgrade.js'
import { Watchers } from '../kit/watchers.js'
import { MemoryTransaction } from '../memory/memory-transaction.js'
import { reshapeTables } from '../memory/reshape.js'
import { codeOf, type FileSystem, Folder, UNFINISHED } from './folder.js'
import { JOURNAL, journalEnd, type Position, refuseNewerHeader } from './journal.js'
import { isClaim, LOCKS, withLock } from './lock.js'
import { layoutOf, Replica } from './replica.js'

const POLL_MS = 50

export interface FilesystemOptions {
  /** A folder, which is made if it is missing. */
  readonly path: string
  /** `node:fs` unless given. */
  readonly fs?: FileSystem
}

/** A folder of JSON Lines files. Each process holds all of its rows in memory. */
export class FilesystemStore implements Store {
  private readonly folder: Folder
  private readonly queue = new Queue()
  private readonly watchers = new Watchers(() => this.watchJournal())
  private replica: Replica | undefined
  private known: Stamp = { version: 0 }
  private hasWritten = false

  constructor(options: FilesystemOptions) {
    warnOfUnknown('FilesystemStore', options, { path: true, fs: true })
    if (typeof options?.path !== 'string')
      throw new StoreError('foreign', 'FilesystemStore has no path. Give it { path }, a folder.')

    const { path, fs = nodeFs } = options
    this.folder = new Folder(fs, path)
  }

  open(schema: Schema): Promise<void> {
    return this.queue.run(async () => {
      const { folder } = this
      this.known = schema
      this.replica = undefined
      refuseForeign(folder)
      refuseNewerHeader(folder, schema)

      const load = () =>
        journalEnd(folder) ? Replica.load(folder, schema) : Replica.create(folder, schema)
      const found = await this.lockedIfPossible(load)
      const isReady = !(await upgradeOf(found, schema)) && fits(found, schema)
      this.replica = isReady
        ? found
        : await withLock(folder, () => this.reshape(this.current(found), schema))
    })
  }

  read<T>(body: (reader: Reader) => Promise<T>): Promise<T> {
    return this.queue.run(async () => {
      const known = this.requireOpen()
      // Only under the lock is the end of the journal sure to be a commit that stays.
      const isCurrent = isAt(known.position, journalEnd(this.folder))
      this.replica = isCurrent ? known : await this.lockedIfPossible(() => this.current(known))
      return lend(new MemoryTransaction(this.replica.tables), body)
    })
  }

  write<T>(body: (writer: Writer) => Promise<T>): Promise<T> {
    return this.queue.run(async () => {
      const known = this.requireOpen()
      return withLock(this.folder, async () => {
        const replica = (this.replica = this.current(known))
        const transaction = new MemoryTransaction(replica.tables)
        const result = await transaction.attempt(body, () => replica.commit(transaction))

        this.hasWritten ||= transaction.touched.size > 0
        this.watchers.notify(transaction.changedTables())
        if (replica.needsCheckpoint(false)) await quietly(async () => replica.checkpoint())
        return result
      })
    })
  }

  watch(tables: readonly string[], listener: () => void): () => void {
    this.requireOpen()
    return this.watchers.add(tables, listener)
  }

  /** Brings the table files up to date, for whoever reads them. */
  close(): Promise<void> {
    return this.queue.run(async () => {
      const known = this.replica
      this.replica = undefined
      this.watchers.clear()
      if (!known || !this.hasWritten) return

      this.hasWritten = false
      await quietly(() =>
        withLock(this.folder, () => {
          const replica = this.current(known)
          if (replica.needsCheckpoint(true)) replica.checkpoint()
        }),
      )
    })
  }

  /** The new shape and the upgrade's writes are one record of the journal. */
  private async reshape(replica: Replica, schema: Schema): Promise<Replica> {
    const upgrade = await upgradeOf(replica, schema)
    if (!upgrade && fits(replica, schema)) return replica

    const { tables, transaction } = await reshapeTables(replica.tables, schema, upgrade)
    const from = formatOf(replica)
    const copy = upgrade && from !== undefined ? this.folder.subfolder(`format-${from}`) : undefined
    if (copy) replica.copyTo(copy)
    replica.commit(transaction, layoutOf(schema, tables))
    this.hasWritten ||= copy !== undefined
    upgrade?.onCommitted?.(copy?.path)
    return Object.assign(replica, { tables, stamp: schema })
  }

  private current(known: Replica): Replica {
    const end = journalEnd(this.folder)
    if (!end) throw this.folder.damaged(`${JOURNAL} is gone`)
    if (isAt(known.position, end)) return known

    const hasGrown =
      end.generation === known.position.generation && end.offset > known.position.offset
    return hasGrown && known.catchUp() ? known : Replica.load(this.folder, this.known)
  }

  /** A folder that cannot be written, or a full disk, can still be read. */
  private async lockedIfPossible<T>(work: () => T): Promise<T> {
    try {
      return await withLock(this.folder, work)
    } catch (error) {
      if (/^(EACCES|EPERM|EROFS|ENOSPC|EDQUOT)$/.test(codeOf(error)) && journalEnd(this.folder))
        return work()
      throw error
    }
  }

  private watchJournal(): () => void {
    let seen = this.requireOpen().position
    const look = async (): Promise<void> => {
      const end = journalEnd(this.folder)
      if (!end || isAt(seen, end)) return
      seen = end
      this.watchers.notify()
    }
    const timer = setInterval(() => void quietly(look), POLL_MS).unref()
    return () => clearInterval(timer)
  }

  private requireOpen(): Replica {
    if (!this.replica) throw closedStoreError()
    return this.replica
  }
}

function isAt(position: Position, end: Position | null | undefined): boolean {
  return position.generation === end?.generation && position.offset === end.offset
}

function refuseForeign(folder: Folder): void {
  // In this order, because a new store's journal comes before its other files.
  const others = folder
    .list()
    .filter((name) => !name.startsWith('.') && name !== LOCKS && name !== JOURNAL + UNFINISHED)
  const end = journalEnd(folder)
  if (end) return

  const isOurs = (name: string) => name.startsWith('.') || isClaim(name)
  if (end === undefined && others.length === 0 && folder.list(LOCKS).every(isOurs)) return
  throw new StoreError(
    'foreign',
    `${folder.path} is not a pleach store: it holds other files. It was left as it is. Name a new or empty folder.`,
  )
}

function fits(replica: Replica, { version, revision, tables }: Schema): boolean {
  const stored = tables.map(({ name }) => replica.tables.get(name)?.schema)
  return (
    replica.stamp.version === version &&
    replica.stamp.revision === revision &&
    canonicalJson(stored) === canonicalJson(tables)
  )
}

/** A folder that has no tables yet is a new store. */
function formatOf(replica: Replica): number | undefined {
  return replica.tables.size === 0 ? undefined : replica.stamp.version
}

function upgradeOf(replica: Replica, schema: Schema): Promise<Upgrade | undefined> {
  return planUpgrade(schema, new MemoryTransaction(replica.tables), formatOf(replica))
}

/** For upkeep: all is safe in the journal, and a fault that lasts shows in the next call. */
async function quietly(work: () => Promise<void>): Promise<void> {
  await work().catch((error: unknown) => {
    if (!(error instanceof StoreError)) throw error
  })
}
