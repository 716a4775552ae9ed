import { setTimeout as sleep } from 'node:timers/promises'
import type { Database } from 'better-sqlite3'
import { closedStoreError, foldText, present } from '../../../domain/core/index.js'
import {
  PleachError,
  type Reader,
  type Schema,
  type Store,
  StoreError,
  type Writer,
} from '../../../ports/index.js'
import { warn, warnOfUnknown } from '../../kit/warnings.js'
import { lend } from '../kit/lend.js'
import { Outcomes } from '../kit/outcomes.js'
import { Queue } from '../kit/queue.js'
import { Watchers } from '../kit/watchers.js'
import { CachedDatabase } from './cached-database.js'
import { watchCommits } from './commit-watch.js'
import { makeDurable, openFile } from './database-file.js'
import { openDatabase } from './driver.js'
import {
  explainMissing,
  hostTransactionError,
  isBusy,
  isEngineError,
  lostFileError,
  translate,
} from './errors.js'
import { copyCommitted } from './file-copy.js'
import { HeldFiles } from './held-files.js'
import { inHostsTransaction } from './host-statements.js'
import { hasHostsTables, layOut, planLayout, refuseUpgraded } from './layout.js'
import { FOLD_FUNCTION, GRAMS_FUNCTION, NUMBER_FUNCTION } from './names.js'
import { Pacer } from './pacer.js'
import { type Sharing, sharingOf } from './sharing.js'
import { SpareReader } from './spare-reader.js'
import { SqliteWriter, withWriter } from './sqlite-writer.js'
import { gramsOf } from './text-index.js'

/** How long a transaction waits for other processes. The largest import takes a fraction of it. */
const LOCK_WAIT_MS = 120_000
const LONGEST_PAUSE_MS = 16

/**
 * A file, which is made if it is missing; or a database that the host opened and will close.
 * The host's database keeps its journal and sync settings, its busy timeout becomes 0,
 * and `secure_delete` is turned on.
 * What the host runs on it while a call is under way may become part of that call's transaction,
 * so the host runs its statements in `workspace.transaction`.
 */
export type SqliteOptions = { readonly path: string } | { readonly database: Database }

export class SqliteStore implements Store {
  private db: CachedDatabase | undefined
  private files: HeldFiles | undefined
  /** The file that went away under the connection. Only opening the store again clears it. */
  private lostPath: string | undefined
  private isClosing = false
  private known: Schema = { version: 0, tables: [] }
  private readonly transactions: Queue
  private readonly audience: Sharing['audience']
  /** Keeps writes in order while they wait for the lock, during which reads go on. */
  private readonly writes = new Queue()
  /** The transaction that has the connection. Not kept for a host's database. */
  private running: { readonly isWrite: boolean; readonly pacer: Pacer } | undefined
  private readonly spare = new SpareReader(() => this.connectSpare())
  private readonly outcomes = new Outcomes()
  private readonly watchers = new Watchers(() =>
    watchCommits(this.connected(), () => this.watchers.notify()),
  )

  private readonly options: SqliteOptions

  constructor(options: SqliteOptions) {
    warnOfUnknown('SqliteStore', options, { path: true, database: true })
    this.options = placeOf(options)
    const sharing = sharingOf('database' in this.options ? this.options.database : undefined)
    this.transactions = sharing.transactions
    this.audience = sharing.audience
  }

  async open(schema: Schema): Promise<void> {
    const isHosts = 'database' in this.options
    this.known = schema
    this.isClosing = false
    this.audience.add(this.watchers)
    try {
      const { database } = await this.retrying(async () => (this.db ??= this.connect(schema)))
      const plan = await this.transact('BEGIN', (db) => planLayout(db, schema, isHosts))
      // Only now that the file is known to be ours: the journal mode is written into it.
      if (!isHosts)
        await this.retrying(() => this.transactions.run(async () => makeDurable(database)))
      if (plan) await this.upgrade(schema)
      if (isHosts) return

      await this.transact('BEGIN', async (db) => {
        // A file that has only now changed to WAL mode gets its log with the next read.
        db.value('PRAGMA schema_version')
        this.files?.includeLog()
      })
    } catch (error) {
      await this.close()
      throw error
    }
  }

  read<T>(body: (reader: Reader) => Promise<T>): Promise<T> {
    if (this.isClosing) return Promise.reject(closedStoreError())

    const explain = explainMissing(this.known.tables)
    const readOn = (db: CachedDatabase, pacer: Pacer | undefined): Promise<T> => {
      refuseUpgraded(db, this.known)
      return lend(new SqliteWriter(db), body, { explain, pause: pacer?.pause })
    }
    if (!this.running?.isWrite && !this.running?.pacer.hasPaused)
      return this.transact('BEGIN', readOn)

    return this.retrying(() =>
      this.spare.read((db) => {
        this.requireFiles('read')
        return readOn(db, new Pacer())
      }),
    ).catch((error: unknown) => {
      // A running transaction sees to it when it ends.
      if (!this.running) this.leaveIfLost()
      // Whatever the read ran into when the file went away, that is the cause.
      throw this.lostPath ? lostFileError(this.lostPath) : error
    })
  }

  write<T>(body: (writer: Writer) => Promise<T>, options?: { signal?: AbortSignal }): Promise<T> {
    return this.writes.run(async () => {
      const { result, changed } = await this.transact(
        'BEGIN IMMEDIATE',
        (db, pacer) => {
          refuseUpgraded(db, this.known)
          return withWriter(db, this.known.tables, body, pacer?.pause)
        },
        options?.signal,
      )
      this.announce(changed)
      return result
    })
  }

  async join<T>(
    connection: unknown,
    body: (writer: Writer) => Promise<T>,
    onCommitted: () => void,
  ): Promise<T> {
    if (this.isClosing) throw closedStoreError()
    if (connection !== this.connected().database) {
      throw new PleachError(
        'invalid',
        'On SQLite, within takes the database that the store was opened on: new SqliteStore({ database }).',
      )
    }

    const { value, outcome } = await this.retrying(() =>
      this.transactions.run(async () => {
        const db = this.connected()
        this.requireFiles('write')
        return inHostsTransaction(db, () => {
          refuseUpgraded(db, this.known)
          return withWriter(db, this.known.tables, body)
        })
      }),
    )
    this.outcomes.follow(
      () => this.transactions.run(async () => outcome()),
      () => {
        this.announce(value.changed)
        onCommitted()
      },
    )
    return value.result
  }

  watch(tables: readonly string[], listener: () => void): () => void {
    this.connected()
    return this.watchers.add(tables, listener)
  }

  close(): Promise<void> {
    this.isClosing = true
    return this.writes.run(async () => {
      await this.outcomes.close()
      await this.spare.finish()
      await this.transactions.run(async () => {
        this.watchers.clear()
        this.audience.delete(this.watchers)
        this.lostPath = undefined
        this.disconnect()
      })
    })
  }

  private announce(changed: ReadonlySet<string>): void {
    const notify = (): void => this.audience.forEach((watchers) => watchers.notify(changed))
    // The host may use its database as soon as the write has answered. A woken read would be in its way.
    if ('database' in this.options) setImmediate(notify)
    else notify()
  }

  private async upgrade(schema: Schema): Promise<void> {
    const path = 'path' in this.options ? this.options.path : undefined
    const done = await this.transact('BEGIN IMMEDIATE', async (db) => {
      // Another process may have been quicker.
      const plan = await planLayout(db, schema, path === undefined)
      if (!plan) return undefined

      await layOut(db, schema, plan)
      const { from, upgrade } = plan
      // Last, so that steps that fail leave no copy. A host's database is the host's to copy.
      const needsCopy = upgrade && from !== undefined && path !== undefined
      return { upgrade, copy: needsCopy ? copyCommitted(path, from) : undefined }
    })
    done?.upgrade?.onCommitted?.(done.copy)
  }

  private connect(schema: Schema): CachedDatabase {
    const database =
      'database' in this.options ? this.options.database : openFile(this.options.path, schema)
    // The driver would wait by blocking the event loop, and with it the holder of the lock.
    database.pragma('busy_timeout = 0')
    // What is purged must not stay readable in the file's free pages.
    database.pragma('secure_delete = ON')
    this.files = database.memory ? undefined : new HeldFiles(database)
    return withFunctions(database)
  }

  private connectSpare(): CachedDatabase {
    this.connected()
    // Or it would open whatever has taken the file's place.
    this.requireFiles('read')
    const { path } = present(this.files, 'file of the store')
    return withFunctions(openDatabase(path, { readonly: true, timeout: 0 }))
  }

  private disconnect(): void {
    const { db, files } = this
    this.db = undefined
    this.files = undefined
    if ('database' in this.options) return
    // First, since only the last connection folds the log into the file.
    this.spare.close()
    if (files) files.close()
    else db?.database.close()
  }

  /** At once, since closing saves what a deleted log held. */
  private leaveIfLost(): void {
    if (!this.lostPath) return
    this.disconnect()
    this.watchers.notify()
  }

  private requireFiles(purpose: 'read' | 'write'): void {
    this.lostPath = this.files?.lostPath(purpose)
    if (this.lostPath) throw lostFileError(this.lostPath)
  }

  private connected(): CachedDatabase {
    if (this.lostPath) throw lostFileError(this.lostPath)
    if (!this.db?.database.open) throw closedStoreError()
    return this.db
  }

  private transact<T>(
    begin: 'BEGIN' | 'BEGIN IMMEDIATE',
    body: (db: CachedDatabase, pacer: Pacer | undefined) => Promise<T>,
    signal?: AbortSignal,
  ): Promise<T> {
    return this.retrying(() =>
      this.transactions.run(async () => {
        signal?.throwIfAborted()
        const db = this.connected()
        if (db.database.inTransaction) throw hostTransactionError()
        const isWrite = begin === 'BEGIN IMMEDIATE'
        // In a pause, what a host runs on this connection would become part of the transaction.
        // A write on another connection would block the process, and wait for it in vain.
        if ('path' in this.options && this.files)
          this.running = { isWrite, pacer: new Pacer(() => !hasHostsTables(db)) }
        try {
          this.requireFiles('read')
          db.run(begin)
          const result = await body(db, this.running?.pacer)
          // Before, so that a refused write changes nothing; after, so that none is lost unnoticed.
          if (isWrite) this.requireFiles('write')
          db.run('COMMIT')
          if (isWrite) this.requireFiles('write')
          return result
        } finally {
          this.running = undefined
          if (db.database.inTransaction) db.run('ROLLBACK')
          this.leaveIfLost()
        }
      }),
    )
  }

  private async retrying<T>(attempt: () => Promise<T>): Promise<T> {
    let deadline: number | undefined
    for (let pause = 1; ; pause = Math.min(LONGEST_PAUSE_MS, pause * 2)) {
      try {
        return await attempt()
      } catch (error) {
        if (!isEngineError(error)) throw error
        // Only now, since the first use of `performance` slows a start.
        deadline ??= performance.now() + LOCK_WAIT_MS
        if (!isBusy(error) || performance.now() > deadline) {
          throw translate(
            error,
            'path' in this.options ? this.options.path : this.options.database.name,
          )
        }
      }
      await sleep(1 + Math.random() * pause)
    }
  }
}

function withFunctions(database: Database): CachedDatabase {
  database.function(FOLD_FUNCTION, { deterministic: true }, (text) => foldText(String(text)))
  database.function(GRAMS_FUNCTION, { deterministic: true }, (text) => gramsOf(String(text)))
  database.function(NUMBER_FUNCTION, { deterministic: true }, (text) => Number(text))
  return new CachedDatabase(database)
}

/** The one option that counts, since the other may be there with no value. */
function placeOf(options: SqliteOptions): SqliteOptions {
  const { path, database }: { path?: string; database?: Database } = options ?? {}
  if (database && path)
    warn('SqliteStore has both path and database. It uses the database, so leave path out.')
  if (database) return { database }
  if (typeof path === 'string') return { path }
  throw new StoreError(
    'foreign',
    'SqliteStore has no path and no database. Give it { path } or { database }.',
  )
}
