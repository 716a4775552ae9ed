import type { ClientBase, PoolClient, QueryConfig } from 'pg'
import { isRecord } from '../../../domain/core/index.js'
import { PleachError } from '../../../ports/index.js'
import { type HasConnection, noConnection } from '../kit/connection.js'

type InTurn = (text: string, statement: () => Promise<unknown>) => Promise<unknown>
type Callback = (error: unknown, result?: unknown) => void

/**
 * The pg client of a transaction, for the host's own SQL. It works until the transaction ends, and
 * its `release` does nothing.
 */
export function postgresClient(tx: HasConnection): PoolClient {
  const connection = tx.connection?.()
  if (!isClient(connection)) throw noConnection('postgresClient', 'Postgres')
  return connection
}

export function isClient(value: unknown): value is PoolClient {
  return isRecord(value) && typeof value.query === 'function'
}

/** The same client, whose statements go through `inTurn`. An ORM can be given it as it is. */
export function lendClient(client: ClientBase, inTurn: InTurn): ClientBase {
  const query = (config: string | QueryConfig, ...rest: (unknown[] | Callback | undefined)[]) => {
    if (typeof config === 'object' && 'submit' in config) {
      throw new PleachError(
        'invalid',
        "A cursor or stream object cannot run in pleach's transaction. Use DECLARE and FETCH, or begin the transaction yourself and pass within.",
      )
    }

    const values = rest.find((one) => Array.isArray(one))
    const callback = rest.find((one) => typeof one === 'function')
    const text = typeof config === 'string' ? config : config.text
    const result = inTurn(text, () => client.query(config, values))
    return callback ? void result.then((value) => callback(null, value), callback) : result
  }

  const own: Readonly<Record<PropertyKey, unknown>> = { query, release: () => undefined }
  return new Proxy(client, {
    get: (target, key): unknown => (Object.hasOwn(own, key) ? own[key] : Reflect.get(target, key)),
  })
}
