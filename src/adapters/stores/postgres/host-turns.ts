import { isRecord } from '../../../domain/core/index.js'
import { PleachError, type Value } from '../../../ports/index.js'
import { endedByHost } from '../kit/connection.js'
import { DriverError, failedStatement } from './errors.js'
import { CURRENT_SETTINGS, FORMAT_SETTINGS, PLANNER_SETTINGS, SETTING_NAMES } from './settings.js'

type Send = (text: string, values?: readonly unknown[]) => Promise<Value[][]>

/** A setting of the transaction, so it is lost with whatever ends or rewinds that. */
const MARK = 'pleach.turn'

const COMMENTS = /^(\s|;|--.*|\/\*[^]*?\*\/)+/
const CONTROL =
  /^(BEGIN|START|COMMIT|END|ABORT|PREPARE\s+TRANSACTION|ROLLBACK(?!(\s+(WORK|TRANSACTION))?\s+TO\b))\b/i

/** The host's statements in a transaction of ours. Each side runs under its own settings. */
export class HostTurns {
  private turn = 0
  private isHosts = false
  /** The last error of the host's statements. */
  private failure: unknown
  private misuse: PleachError | undefined

  constructor(
    private readonly send: Send,
    /** As `CURRENT_SETTINGS` gave them before ours were set. */
    private settings: unknown,
  ) {}

  async run<T>(text: string, statement: () => Promise<T>): Promise<T> {
    const control = CONTROL.exec(text.replace(COMMENTS, ''))?.[0]
    if (control) this.misuse ??= controlRefused(control)
    if (this.misuse) throw this.misuse

    if (!this.isHosts) await this.handOver()
    const result = await statement().catch((error: unknown) => {
      if (!new DriverError(error).isAfterFailure) this.failure = error
      throw error
    })
    // One of several statements in a text may have ended it. Those to come would commit on their own.
    if ([result].flat().some(mayHaveEnded)) await this.takeBack()
    return result
  }

  /** Before each statement of ours. It rejects unless the transaction is whole. */
  async takeBack(): Promise<void> {
    if (this.misuse) throw this.misuse
    if (!this.isHosts) return

    const [[mark, settings] = []] = await this.send(
      `SELECT current_setting('${MARK}', true), ${CURRENT_SETTINGS}; ${FORMAT_SETTINGS}; ${PLANNER_SETTINGS}`,
    ).catch((error: unknown) => {
      throw error instanceof DriverError && error.isAfterFailure
        ? failedStatement(this.failure)
        : error
    })
    if (mark !== String(this.turn)) throw (this.misuse = endedByHost())
    this.settings = settings
    this.isHosts = false
  }

  private async handOver(): Promise<void> {
    this.turn += 1
    await this.send(
      `SELECT set_config('${MARK}', $3, true), set_config(name, value, true)
       FROM unnest($1::text[], $2::text[]) AS settings (name, value)`,
      [SETTING_NAMES, this.settings, String(this.turn)],
    )
    this.isHosts = true
  }
}

function mayHaveEnded(result: unknown): boolean {
  return isRecord(result) && (result.command === 'COMMIT' || result.command === 'ROLLBACK')
}

function controlRefused(statement: string): PleachError {
  return new PleachError(
    'invalid',
    `${statement.toUpperCase()} was not sent, and the transaction is rolled back: pleach begins and ends it. ` +
      'Return to commit, and throw to roll back. To join a transaction of your own, pass within.',
  )
}
