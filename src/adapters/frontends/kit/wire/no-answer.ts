import { PleachError, type RefusalCode } from '../../../../ports/refusal.js'

/**
 * - `unreachable`: the request never reached a server.
 * - `lost`: it may have, and no answer came back.
 * - `aborted`: the caller stopped waiting.
 * - `not_pleach`: something else answered, and will again.
 */
type Reason = 'unreachable' | 'lost' | 'aborted' | 'not_pleach'

const CHECK_FIRST = 'If the call was a write, check whether it happened before you send it again.'

interface Particulars {
  readonly cause?: unknown
  readonly once?: string
  readonly advice?: string
}

/** No answer or refusal of pleach's own came back. */
export class NoAnswer extends PleachError {
  readonly #what: string

  constructor(
    readonly reason: Reason,
    what: string,
    { cause, once, advice = mayHaveRun(reason) ? CHECK_FIRST : '' }: Particulars = {},
  ) {
    const details = once === undefined ? { reason } : { reason, once }
    super('unavailable', `${what} ${advice}`.trim(), { details, cause })
    this.#what = what
  }

  /** The same, for a call that may have run under this key. */
  under(once: string): NoAnswer {
    const reason = this.reason === 'aborted' ? 'aborted' : 'lost'
    const advice = `If the call was a write, it may have happened. It is safe to send it again with the option once: ${JSON.stringify(once)}.`
    return new NoAnswer(reason, this.#what, { cause: this.cause, once, advice })
  }

  /** The same, for a call that is known to write nothing. */
  ofRead(): NoAnswer {
    return new NoAnswer(this.reason, this.#what, { cause: this.cause, advice: '' })
  }
}

export function mayHaveRun(reason: Reason | undefined): boolean {
  return reason === 'lost' || reason === 'aborted'
}

/** By the codes of Node's errors. A browser gives none. */
const NEVER_SENT: readonly (readonly [RegExp, string])[] = [
  [/^ECONNREFUSED$/, 'nothing listens there. Check the URL, and that the server is running'],
  [/^(ENOTFOUND|EAI_AGAIN)$/, 'its name is not known. Check the URL and the network'],
  [/^UND_ERR_CONNECT_TIMEOUT$/, 'it took no connection in time. Check the URL and the network'],
  [/CERT|^UNABLE_TO_VERIFY/, 'its certificate is not trusted. Check the URL and the certificate'],
  [
    /^ERR_SSL_WRONG_VERSION/,
    'it does not speak TLS. Check whether the URL should start with http:',
  ],
]

/** For what `fetch` threw. */
export function failedRequest(cause: unknown, url: string, signal?: AbortSignal): NoAnswer {
  if (signal?.aborted)
    return new NoAnswer('aborted', `The call was aborted before ${url} answered.`, { cause })

  const code = codeOf(cause)
  const [, why] = NEVER_SENT.find(([codes]) => codes.test(code ?? '')) ?? []
  if (why) return new NoAnswer('unreachable', `${url} cannot be reached: ${why}.`, { cause })

  const what =
    code === undefined && 'location' in globalThis
      ? `No answer came from ${url}: it is down, the connection broke, or it does not allow this page's origin.`
      : `The connection to ${url} broke before the answer came.`
  return new NoAnswer('lost', what, { cause })
}

function codeOf(error: unknown): string | undefined {
  if (typeof error !== 'object' || error === null) return undefined
  if ('code' in error && typeof error.code === 'string') return error.code
  return 'cause' in error ? codeOf(error.cause) : undefined
}

const GATEWAY_REFUSALS: Readonly<Record<number, readonly [RefusalCode, string]>> = {
  401: ['unauthenticated', 'Log in there, or check the URL.'],
  403: ['forbidden', 'Check the URL, and who may use it.'],
  413: ['too_large', 'Send less, or let the proxy pass bodies of 16 MB.'],
}

/** For a response that is not pleach's. */
export function foreignReply(status: number, url: string): PleachError {
  const answered = `A proxy or another server at ${url} answered with status ${status}, in place of pleach.`
  const [code, advice] = GATEWAY_REFUSALS[status] ?? []
  if (code) return new PleachError(code, `${answered} ${advice}`)
  if (status >= 500 || status === 408 || status === 429)
    return new NoAnswer('lost', `${answered} The server behind it may be down, or too slow.`)

  // A browser shows a redirect as status 0.
  const what =
    status === 0 || (status >= 300 && status < 400)
      ? 'a redirect, which is never followed'
      : `status ${status}, and does not seem to be a pleach server`
  return new NoAnswer('not_pleach', `${url} answered with ${what}. Check the URL.`)
}
