import type { Pool } from 'pg'
import { closedStoreError } from '../../../domain/core/index.js'
import type { Beginning, Lookup, Reader, Schema, Store, Writer } from '../../../ports/index.js'
import { refuseNewerFormat } from '../kit/errors.js'
import { lend } from '../kit/lend.js'
import { Outcomes } from '../kit/outcomes.js'
import { Watchers } from '../kit/watchers.js'
import { stampOf } from '../sql/fingerprint.js'
import { BufferedWriter, type BufferOptions } from './buffered-writer.js'
import { Contention, LOCK_MODES } from './contention.js'
import { DriverError, explainOnTable, NotLaidOut, translate, unknownOutcome } from './errors.js'
import { JoinedTransaction } from './joined-transaction.js'
import { Layout } from './layout.js'
import { Names } from './names.js'
import { CHANNEL, Notifications, payloadOf } from './notifications.js'
import {
  hostPoolOf,
  openPool,
  type PostgresOptions,
  targetOf,
  urlOf,
  warnOfMistakes,
} from './options.js'
import { PostgresWriter } from './postgres-writer.js'
import { CURRENT_SETTINGS, PLANNER_SETTINGS } from './settings.js'
import { inTransaction } from './transaction.js'

interface Opened {
  readonly pool: Pool
  readonly names: Names
  readonly where: string
  readonly known: Schema
}

export class PostgresStore implements Store {
  private opened: Opened | undefined
  private readonly running = new Set<Promise<unknown>>()
  private readonly contention = new Contention()
  private readonly outcomes = new Outcomes()
  private readonly watchers = new Watchers(() => this.watchOthers())

  constructor(private readonly options: PostgresOptions) {
    warnOfMistakes(options)
  }

  async open(schema: Schema): Promise<void> {
    const { options } = this
    const target = targetOf(options)
    const pool = this.opened?.pool ?? hostPoolOf(options) ?? openPool(urlOf(options))
    this.opened = {
      pool,
      names: new Names(target.schema),
      where: target.where,
      known: schema,
    }

    try {
      // An upgrade locks table after table, and may lose a deadlock with another process's read.
      const upgrade = await this.tracked(({ names, where }) =>
        this.contention.run(() =>
          inTransaction(pool, { mode: 'READ COMMITTED' }, async (client, begun) => {
            await begun
            const layout = new Layout(client, names, where)
            const plan = await layout.plan(schema)
            if (plan && options.migrate === false)
              throw new NotLaidOut(where, plan.from === undefined)

            const applied = plan && (await layout.apply(schema))
            await client.commit()
            return applied
          }),
        ),
      )
      upgrade?.onCommitted?.()
    } catch (error) {
      await this.close()
      throw error
    }
  }

  /** One snapshot, which waits for no write and makes none of them fail. */
  read<T>(body: (reader: Reader) => Promise<T>, options?: Beginning): Promise<T> {
    return this.tracked(({ pool, names, where, known }) =>
      inTransaction(
        pool,
        { mode: 'REPEATABLE READ READ ONLY', first: `${PLANNER_SETTINGS}; ${readStamp(names)}` },
        async (client, begun) => {
          const explain = explainOnTable(known.tables)
          const reader = new BufferedWriter(new PostgresWriter(client, names), explain, options)
          refuseNewerFormat(where, stampOf(await begun), known)
          await reader.flush()

          const result = await lend(reader, body, { explain })
          await reader.flush()
          await client.rollBack()
          return result
        },
      ),
    )
  }

  write<T>(body: (writer: Writer) => Promise<T>, options?: Beginning): Promise<T> {
    const asked: Lookup[] = []
    return this.tracked((opened) =>
      this.contention.run((isAlone) => {
        // A body that is run again mostly reads what it read before.
        const prefetch = asked.length > 0 ? asked.splice(0) : options?.prefetch
        return this.attemptWrite(opened, isAlone, body, { prefetch, asked })
      }),
    )
  }

  join<T>(
    connection: unknown,
    body: (writer: Writer) => Promise<T>,
    onCommitted: () => void,
  ): Promise<T> {
    return this.tracked(({ pool, names, where, known }) =>
      JoinedTransaction.run(connection, names, async (joined, stamp) => {
        refuseNewerFormat(where, stampOf(stamp), known)
        const writer = new PostgresWriter(joined, names)
        const result = await lend(writer, body, {
          connection: () => joined.client,
          explain: explainOnTable(known.tables),
        })
        if (writer.changed.size === 0) return result

        // The server holds it back until the host commits.
        const payload = payloadOf(names.schema, writer.changed)
        await joined.rows('SELECT pg_notify($1, $2)', [CHANNEL, payload])
        this.outcomes.follow(
          () => joined.outcome(pool),
          () => {
            this.watchers.notify(writer.changed)
            onCommitted()
          },
        )
        return result
      }),
    )
  }

  watch(tables: readonly string[], listener: () => void): () => void {
    this.requireOpen()
    return this.watchers.add(tables, listener)
  }

  async close(): Promise<void> {
    const { opened } = this
    this.opened = undefined
    this.watchers.clear()
    await Promise.allSettled(this.running)
    await this.outcomes.close()
    if (!hostPoolOf(this.options)) await opened?.pool.end()
  }

  private attemptWrite<T>(
    { pool, names, where, known }: Opened,
    isAlone: boolean,
    body: (writer: Writer) => Promise<T>,
    options: BufferOptions,
  ): Promise<T> {
    const lock = (mode: keyof typeof LOCK_MODES) =>
      `LOCK TABLE ${names.meta} IN ${LOCK_MODES[mode]} MODE`
    const first = `${lock(isAlone ? 'alone' : 'reading')}; SELECT version, fingerprint, ${CURRENT_SETTINGS} FROM ${names.meta}; ${PLANNER_SETTINGS}`

    return inTransaction(pool, { mode: 'SERIALIZABLE', first }, async (client, begun) => {
      let mayWrite = isAlone
      const beforeChange = (): void => {
        // Should it fail, so does the statement that follows.
        if (!mayWrite) client.rows(lock('writing')).catch(() => undefined)
        mayWrite = true
      }

      const explain = explainOnTable(known.tables)
      const server = new PostgresWriter(client, names, beforeChange)
      const writer = new BufferedWriter(server, explain, options)
      const stamp = await begun
      refuseNewerFormat(where, stampOf(stamp), known)
      await writer.flush()

      const [, , hostsSettings] = stamp
      const connection = (): unknown => {
        beforeChange()
        writer.turnOff()
        return client.lend(hostsSettings)
      }
      const result = await lend(writer, body, { connection, explain }).catch((error: unknown) => {
        // A body may wrap what it catches, and a conflict must still be run again.
        throw client.failure?.isConflict ? client.failure : error
      })
      if (client.failure) throw client.failure

      // One round trip. If a write in it fails, the server refuses the commit.
      const { changed } = server
      const [written, committed] = await Promise.allSettled([
        writer.flush(),
        client.commit(),
        changed.size > 0 ? client.notify(CHANNEL, payloadOf(names.schema, changed)) : undefined,
      ])
      if (committed.status === 'rejected') {
        const error: unknown = written.status === 'rejected' ? written.reason : committed.reason
        throw error instanceof DriverError && error.isConnectionLost
          ? unknownOutcome(error, where)
          : error
      }

      if (changed.size > 0) this.watchers.notify(changed)
      return result
    })
  }

  private watchOthers(): () => void {
    const { pool, names } = this.requireOpen()
    const { pollMs } = this.options
    if (pollMs === undefined)
      return Notifications.listen(pool, names.schema, (tables) => this.watchers.notify(tables))

    const timer = setInterval(() => this.watchers.notify(), pollMs).unref()
    return () => clearInterval(timer)
  }

  private async tracked<T>(work: (opened: Opened) => Promise<T>): Promise<T> {
    const opened = this.requireOpen()
    const result = work(opened)
    this.running.add(result)
    try {
      return await result
    } catch (error) {
      throw translate(error, opened.where)
    } finally {
      this.running.delete(result)
    }
  }

  private requireOpen(): Opened {
    if (!this.opened) throw closedStoreError()
    return this.opened
  }
}

function readStamp(names: Names): string {
  return `SELECT version, fingerprint FROM ${names.meta}`
}
