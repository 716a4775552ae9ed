import { quoted } from '../../../domain/core/index.js'
import { PleachError } from '../../../ports/index.js'
import { isOwnPage, pageRefusal } from './origins.js'

const ANY = '*'

/** The longest that Chromium remembers a preflight. Each request is checked all the same. */
const PREFLIGHT_SECONDS = 7200

export interface CrossOriginOptions {
  /**
   * The origins of web pages that may call the server, such as `https://app.example.com`,
   * `https://*.example.com` or `*`. They send a token or the host's own headers.
   */
  readonly allowedOrigins?: readonly string[]
  /** Those pages may also use the cookie of the host's own login. It needs `authenticate`, and no `*`. */
  readonly allowCookies?: boolean
}

/** As a browser spells it. A page's path is no part of its origin, so it is dropped. */
export function originOf(text: string): string {
  if (text.trim() === ANY) return ANY

  const url = URL.parse(text.trim())
  if (url?.host && /^(\*\.)?[^*,]+$/.test(url.host) && !url.username && !url.password)
    return `${url.protocol}//${url.host.toLowerCase()}`
  throw new PleachError(
    'invalid',
    `${quoted(text)} is not an origin. Give each with its scheme, such as https://app.example.com, https://*.example.com or http://localhost:5173, or give * for all.`,
  )
}

/** Which pages of other origins may call the server, and the CORS headers that tell their browsers. */
export class CrossOrigin {
  private readonly origins: ReadonlySet<string>
  private readonly allowsCookies: boolean

  constructor({ allowedOrigins = [], allowCookies }: CrossOriginOptions, hasOwnLogin: boolean) {
    this.origins = new Set([allowedOrigins].flat().map(originOf))
    this.allowsCookies = allowCookies === true

    if (this.allowsCookies && !hasOwnLogin)
      throw new PleachError(
        'invalid',
        "allowCookies is for your own login, so it needs the authenticate option. The console's sign-in works only on its own page.",
      )
    if (this.allowsCookies && this.origins.has(ANY))
      throw new PleachError(
        'invalid',
        'With allowCookies and the origin *, any site could act as your users. List each origin in allowedOrigins.',
      )
  }

  check(request: Request, allowedHosts: readonly string[]): void {
    if (isOwnPage(request, allowedHosts)) return
    if (this.listedOrigin(request) === undefined)
      throw pageRefusal(request, 'Start it with --allow-origin for that page.')

    // A plain POST has no preflight. Without this it would write, and only its answer would be hidden.
    if (request.headers.has('Cookie') && !this.allowsCookies)
      throw new PleachError(
        'forbidden',
        'A page of another origin may not send cookies to this server. Send a token without them, or give the handler allowCookies.',
      )
  }

  /** The answer, if this is a listed page's preflight. */
  preflight(request: Request): Response | undefined {
    const { method, headers } = request
    const isPreflight = method === 'OPTIONS' && headers.has('Access-Control-Request-Method')
    if (!isPreflight || this.listedOrigin(request) === undefined) return undefined

    return new Response(null, {
      status: 204,
      headers: {
        'Access-Control-Allow-Methods': 'GET, POST',
        // Whichever it asks for, since a host's login may use any.
        'Access-Control-Allow-Headers': headers.get('Access-Control-Request-Headers') ?? '',
        'Access-Control-Max-Age': String(PREFLIGHT_SECONDS),
        Vary: 'Access-Control-Request-Headers',
      },
    })
  }

  /** Lets a listed page read the response, a refusal too. */
  share(request: Request, { headers }: Response): void {
    if (this.origins.size > 0) headers.append('Vary', 'Origin')
    const origin = this.listedOrigin(request)
    if (origin === undefined) return

    headers.set('Access-Control-Allow-Origin', origin)
    headers.set(
      'Access-Control-Expose-Headers',
      'Content-Disposition, Retry-After, WWW-Authenticate',
    )
    if (this.allowsCookies) headers.set('Access-Control-Allow-Credentials', 'true')
  }

  private listedOrigin({ headers }: Request): string | undefined {
    const origin = headers.get('Origin')
    if (origin === null) return undefined

    const spellings = [origin, origin.replace(/\/\/[^.]+\./, '//*.'), ANY]
    return spellings.some((one) => this.origins.has(one)) ? origin : undefined
  }
}
