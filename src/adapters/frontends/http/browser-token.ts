import { parse, serialize } from 'hono/utils/cookie'
import { BROWSER_LIFE_MS } from '../../../domain/team/index.js'

/**
 * A browser's token is kept in two halves. One is a cookie, which no script can read. The other is
 * sent as this header, which no other site can add; and unlike the cookie, it is not also sent to
 * every other port of the same host.
 */
const KEY_HEADER = 'Pleach-Key'

export function browserToken(request: Request): string | undefined {
  const cookie = parse(request.headers.get('Cookie') ?? '')[cookieName(request)]
  const key = request.headers.get(KEY_HEADER)
  return cookie && key ? cookie + key : undefined
}

export function halvesOf(token: string): { cookie: string; key: string } {
  const middle = Math.ceil((token.length + token.indexOf('_')) / 2)
  return { cookie: token.slice(0, middle), key: token.slice(middle) }
}

/** An empty value removes it. */
export function cookieHeader(request: Request, basePath: string, value: string): string {
  return serialize(cookieName(request), value, {
    path: `${basePath}/`,
    httpOnly: true,
    sameSite: 'Strict',
    // Behind a TLS proxy, only the page's origin shows the scheme.
    secure: (request.headers.get('Origin') ?? request.url).startsWith('https:'),
    maxAge: value === '' ? 0 : BROWSER_LIFE_MS / 1000,
  })
}

/** With the port, so that two workspaces on one machine do not sign each other out. */
function cookieName(request: Request): string {
  return `pleach_${new URL(request.url).port}`
}
