import pg, { type Pool } from 'pg'
import { isUnset } from '../../../domain/core/index.js'
import { StoreError } from '../../../ports/index.js'
import { warn, warnOfUnknown } from '../../kit/warnings.js'

/** For a connection, and also for a turn in the pool. */
const CONNECT_WAIT_MS = 30_000
const KEEP_ALIVE_MS = 10_000
const LONGEST_TIMER_MS = 2 ** 31 - 1
const LONGEST_NAME_BYTES = 63

interface Common {
  /** Where its tables are: one schema for each workspace. `pleach` unless given, here or in the URL. */
  readonly schema?: string
  /** With `false` it changes no table, and refuses a store that would need it. */
  readonly migrate?: boolean
  /** Look for changes this often instead of using LISTEN, which some poolers cannot pass on. */
  readonly pollMs?: number
}

/** A `postgres://` URL; or a pool that the host opened, handles the errors of, and will end. */
export type PostgresOptions = Common & ({ readonly url: string } | { readonly pool: Pool })

export interface Target {
  readonly schema: string
  /** For messages. It holds no credentials. */
  readonly where: string
}

export function hostPoolOf(options: PostgresOptions): Pool | undefined {
  return ('pool' in options && options.pool) || undefined
}

export function urlOf(options: PostgresOptions): string | undefined {
  return ('url' in options && options.url) || undefined
}

export function warnOfMistakes(options: PostgresOptions): void {
  if (typeof options !== 'object' || options === null)
    throw new StoreError('foreign', 'PostgresStore takes an object: { url } or { pool }.')

  warnOfUnknown('PostgresStore', options, {
    url: true,
    pool: true,
    schema: true,
    migrate: true,
    pollMs: true,
  })
  if (!('url' in options) && !('pool' in options))
    warn(
      `PostgresStore has neither url nor pool, so it will use ${defaultServer()}, which come from the PG variables and pg's defaults. Give it a url or a pool.`,
    )
  if (urlOf(options) && hostPoolOf(options))
    warn('PostgresStore has both url and pool. It connects through the pool, so leave url out.')
  if (isUnset(options, 'schema'))
    warn(
      "PostgresStore was given a schema with no value, so it uses the URL's or else pleach, which other workspaces may share. Name a schema, or leave the option out.",
    )
}

/** A client works out where to go when it is made, and goes there only when it is told to. */
function defaultServer(): string {
  const { host, port, database, user } = new pg.Client()
  return `the server ${host}:${port}, the database ${database} and the user ${user}`
}

export function targetOf(options: PostgresOptions): Target {
  const given = urlOf(options)
  if (!given && !hostPoolOf(options) && ('url' in options || 'pool' in options))
    throw new StoreError(
      'foreign',
      `PostgresStore was given a ${'url' in options ? 'url' : 'pool'} with no value, so it connects to nothing. Check the variable that it comes from.`,
    )

  const url = given === undefined ? undefined : parseUrl(given)
  const schema = options.schema ?? url?.searchParams.get('schema') ?? 'pleach'
  // Postgres would cut a longer name short without a word, and two workspaces could meet in it.
  if (
    schema === '' ||
    Buffer.byteLength(schema) > LONGEST_NAME_BYTES ||
    schema.startsWith('pg_') ||
    schema.includes('\0')
  ) {
    throw new StoreError(
      'foreign',
      `A schema's name has 1 to ${LONGEST_NAME_BYTES} bytes and does not start with pg_. Choose another.`,
    )
  }
  const { pollMs = 1 } = options
  if (!(pollMs >= 1 && pollMs <= LONGEST_TIMER_MS)) {
    throw new StoreError(
      'foreign',
      `pollMs is a number of milliseconds from 1 to ${LONGEST_TIMER_MS}. Leave it out to use LISTEN.`,
    )
  }
  return {
    schema,
    where: `Postgres${url ? ` at ${url.host}${url.pathname}` : ''} (schema ${schema})`,
  }
}

export function openPool(url: string | undefined): Pool {
  const pool = new pg.Pool({
    connectionString: url,
    connectionTimeoutMillis: CONNECT_WAIT_MS,
    pipeline: true,
    keepAlive: true,
    // The system's own delay is two hours, for which a dead connection would look alive.
    keepAliveInitialDelayMillis: KEEP_ALIVE_MS,
    fallback_application_name: 'pleach',
  })
  // The pool drops an idle connection that breaks, and the next call opens another.
  return pool.on('error', () => undefined)
}

function parseUrl(url: string): URL {
  // libpq allows a user with no host, for a socket, which `URL` does not.
  const parsed = URL.parse(url) ?? URL.parse(url.replace('@/', '@localhost/'))
  // After a raw / ? or # the rest of a password would pass for an address, and be sent and shown.
  if (parsed && !`${parsed.pathname}${parsed.search}${parsed.hash}`.includes('@')) return parsed
  throw new StoreError(
    'foreign',
    'The Postgres URL cannot be read. Write postgres://user:password@host:5432/database, with special characters percent-encoded.',
  )
}
