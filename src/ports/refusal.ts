// How a call is refused. Every front end passes it on in this shape, with the same exit code.

export const EXIT_CODES = {
  internal: 1,
  invalid: 2,
  not_found: 3,
  unauthenticated: 4,
  forbidden: 4,
  conflict: 5,
  approval_required: 6,
  too_large: 7,
  run_failed: 8,
  unavailable: 9,
  /** Only a host's middleware or command gives it. Unlike `unavailable`, nothing retries it. */
  over_quota: 10,
} as const

export type RefusalCode = keyof typeof EXIT_CODES

export function isRefusalCode(code: unknown): code is RefusalCode {
  return typeof code === 'string' && Object.hasOwn(EXIT_CODES, code)
}

/** Something worth doing after an answer, with the call that does it where there is one. */
export interface NextStep {
  readonly why: string
  readonly tool?: string
  readonly arguments?: Readonly<Record<string, unknown>>
}

/** What some refusals carry beside the common fields. */
interface Particulars {
  readonly details?: Readonly<Record<string, unknown>>
  readonly next?: readonly NextStep[]
  /** With `approval_required`: the approval to wait for. */
  readonly approval_id?: number
  /** When `max_chars` was too small: one that works. */
  readonly min_chars?: number
  /** When a batch failed: its operations, up to the one that did. */
  readonly results?: readonly unknown[]
}

/** A refusal as every front end sends it. */
export interface Refusal extends Particulars {
  readonly success?: false
  readonly error: string
  readonly code: RefusalCode
  readonly exit_code: number
}

export class PleachError extends Error implements Refusal {
  override readonly name = 'PleachError'
  readonly error: string
  readonly exit_code: number
  declare readonly details?: Particulars['details']
  declare readonly next?: Particulars['next']
  declare readonly approval_id?: number
  declare readonly min_chars?: number
  declare readonly results?: Particulars['results']

  constructor(
    readonly code: RefusalCode,
    message: string,
    { cause, ...particulars }: Particulars & ErrorOptions = {},
  ) {
    super(message, cause === undefined ? undefined : { cause })
    this.error = message
    this.exit_code = EXIT_CODES[code]
    Object.assign(this, particulars)
  }

  toJSON(): Refusal {
    const { error, code, exit_code, approval_id, min_chars, results, details, next } = this
    const refusal = { error, code, exit_code, approval_id, min_chars, results, details, next }
    return results ? { success: false, ...refusal } : refusal
  }
}
