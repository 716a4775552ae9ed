import { PleachError, StoreError, type TableSchema } from '../../../ports/index.js'
import { duplicateError } from '../kit/errors.js'
import type { Explain } from '../kit/lend.js'
import { isAmong, TABLES_GONE, unknownTableError } from '../kit/missing-table.js'

const NO_TABLE = /^(42P01|3F000)/

/** What went wrong and what to do, by the start of the SQLSTATE. */
const CAUSES: readonly (readonly [RegExp, string])[] = [
  [/^28/, 'it refused the login. Check the user and the password'],
  [/^3D/, 'there is no such database. Create it first'],
  [/^42501/, 'this user lacks a privilege that pleach needs. Grant it the schema and its tables'],
  [NO_TABLE, TABLES_GONE],
  // A standby refuses SERIALIZABLE as an unsupported feature, before it sees any write.
  [/^(25006|0A000)/, 'it takes no writes. Connect to the primary'],
  [/^53100/, 'its disk is full. Free some space and try again'],
  [/^53/, 'it is out of connections or memory. Try again'],
  [/^25P03/, 'it undid the work of this process, which had stood still for too long. Try again'],
  [/^(57014|55P03|25P04)/, 'it cancelled work that took too long. Try again'],
  [/^40/, 'it cancelled work that stood in the way of other work. Try again'],
  [/^(08|57P)/, 'it is shutting down or starting. Try again'],
  [/^(58|XX00[12])/, 'it cannot read or write its files. Check its disk and its log'],
]

/** An error of the driver or the server, as opposed to one that a transaction's body threw. */
export class DriverError extends Error {
  /** The SQLSTATE; empty when the server said nothing, because the connection failed. */
  readonly state: string
  /** Kept here, since a body may catch it, and the transaction then fails with this error. */
  explanation: PleachError | StoreError | undefined

  constructor(cause: unknown) {
    super(cause instanceof Error ? cause.message : String(cause), { cause })
    this.state =
      cause instanceof Error && 'severity' in cause && 'code' in cause ? String(cause.code) : ''
  }

  /** Of a constraint that was violated. Statements on several tables may share one error. */
  get table(): unknown {
    return this.cause instanceof Error && 'table' in this.cause ? this.cause.table : undefined
  }

  get isConflict(): boolean {
    return this.state === '40001' || this.state === '40P01'
  }

  get isDuplicate(): boolean {
    return this.state === '23505'
  }

  /** Of a constraint, or raised by a trigger. */
  get isViolation(): boolean {
    return /^(23|P0)/.test(this.state)
  }

  /** The server ignored the statement, because an earlier one had failed. */
  get isAfterFailure(): boolean {
    return this.state === '25P02'
  }

  get isConnectionLost(): boolean {
    return /^(|08.*|57P.*)$/.test(this.state)
  }
}

/** `where` names the server without its credentials. The driver's own words may hold them. */
export function translate(error: unknown, where: string): unknown {
  if (!(error instanceof DriverError)) return error
  if (error.explanation) return error.explanation
  if (error.isDuplicate)
    return new StoreError('duplicate', 'That already exists.', { cause: error })

  const cause =
    error.state === ''
      ? whyUnreachable(error)
      : CAUSES.find(([pattern]) => pattern.test(error.state))?.[1]
  return cause
    ? new StoreError('unavailable', `${where} cannot be used: ${cause}.`, { cause: error })
    : error
}

/** Names the table of a clash, and tells one that the store was opened without from one that is gone. */
export function explainOnTable(tables: readonly TableSchema[]): Explain {
  return (error, table) => {
    if (!(error instanceof DriverError)) return error
    // It stays the driver's error until `translate`, since a clash with another writer is tried again.
    if (error.isDuplicate && error.table === table.name)
      error.explanation ??= duplicateError(table, error.cause)
    if (!NO_TABLE.test(error.state) || isAmong(tables, table)) return error
    return (error.explanation ??= unknownTableError(table, error.cause))
  }
}

export function unknownOutcome(error: DriverError, where: string): StoreError {
  const message = `The connection to ${where} broke during a commit, so the change may or may not be saved. Look before you send it again.`
  return new StoreError('unavailable', message, { cause: error })
}

export function failedStatement(cause: unknown): PleachError {
  return new PleachError(
    'invalid',
    'A statement of your own failed, and Postgres then keeps nothing of the transaction. ' +
      'Let its error end the body, or put the statement in a SAVEPOINT and roll back to that.',
    { cause },
  )
}

function whyUnreachable({ message, cause }: DriverError): string {
  if (cause instanceof URIError) return 'its URL has a stray %. Write that sign as %25'
  if (/timeout exceeded when trying/.test(message))
    return 'every connection of the pool stayed busy. Try again, or use a larger pool'
  if (/after calling end/.test(message)) return 'its pool was ended. Open it on another'
  if (/SASL|password/i.test(message))
    return 'it asks for a password. Put one in the URL or in PGPASSWORD'
  if (/certificate|SSL|TLS|ENOENT.*open/.test(message))
    return 'no TLS connection could be agreed. Check sslmode and the certificates'
  return 'it cannot be reached. Check that it is running, and try again'
}

/** The schema needs changes, which `migrate: false` forbids. */
export class NotLaidOut extends StoreError {
  constructor(
    readonly where: string,
    /** It holds no workspace at all. */
    readonly isEmpty: boolean,
  ) {
    super(
      'unavailable',
      `${where} lacks tables or columns that this release needs, and migrate is off. Open it once with migrate on.`,
    )
  }
}
