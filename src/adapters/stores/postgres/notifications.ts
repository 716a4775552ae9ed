import pg, { type Client, type Pool } from 'pg'

export const CHANNEL = 'pleach'
const RECONNECT_MS = 500

/** With no tables, any may have changed. */
type Listener = (tables?: ReadonlySet<string>) => void

export function payloadOf(schema: string, tables: ReadonlySet<string>): string {
  return `${[...tables].join()} ${schema}`
}

/**
 * One LISTEN for all the workspaces of a pool, on a connection beside it, so that waiting never
 * takes one of the pool's own.
 */
export class Notifications {
  private static readonly byPool = new WeakMap<Pool, Notifications>()
  private readonly listeners = new Map<Listener, string>()
  private client: Client | undefined
  private retry: NodeJS.Timeout | undefined

  private constructor(private readonly pool: Pool) {}

  /** Returns the function that stops it. */
  static listen(pool: Pool, schema: string, listener: Listener): () => void {
    const shared = Notifications.byPool.get(pool) ?? new Notifications(pool)
    Notifications.byPool.set(pool, shared)
    shared.listeners.set(listener, schema)
    if (shared.listeners.size === 1) shared.connect()

    return () => {
      shared.listeners.delete(listener)
      if (shared.listeners.size === 0) shared.disconnect()
    }
  }

  private connect(): void {
    try {
      this.listenOn(new pg.Client(this.pool.options))
    } catch {
      // A client reads its certificates when it is made, and they may be gone for a moment.
      this.connectLater()
    }
  }

  private connectLater(): void {
    this.disconnect()
    this.retry = setTimeout(() => this.connect(), RECONNECT_MS)
  }

  private listenOn(client: Client): void {
    const reconnect = (): void => {
      if (this.client === client) this.connectLater()
    }
    this.client = client
    client.on('error', reconnect).on('end', reconnect)
    client.on('notification', ({ payload = '' }) => {
      const space = payload.indexOf(' ')
      const tables = new Set(payload.slice(0, space).split(','))
      for (const [listener, schema] of this.listeners)
        if (schema === payload.slice(space + 1)) listener(tables)
    })

    client
      .connect()
      .then(() => client.query(`LISTEN ${CHANNEL}`))
      // What was committed before now sent its notice to nobody.
      .then(() => this.listeners.forEach((_, listener) => listener()), reconnect)
  }

  private disconnect(): void {
    clearTimeout(this.retry)
    const { client } = this
    this.client = undefined
    client?.end().catch(() => undefined)
  }
}
