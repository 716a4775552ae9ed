import { createHash } from 'node:crypto'
import { readFile } from 'node:fs/promises'
import { gzipSync } from 'node:zlib'

/** Only the page's own files, and no way to turn text into markup or code. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join('; ')

/** By their routes. No path of a request ever names a file. */
export const PAGE_FILES = {
  '/': ['index.html', 'text/html; charset=utf-8'],
  '/console/app.js': ['app.js', 'text/javascript; charset=utf-8'],
  '/console/patch.js': ['patch.js', 'text/javascript; charset=utf-8'],
  '/console/app.css': ['app.css', 'text/css; charset=utf-8'],
  '/console/icon.svg': ['icon.svg', 'image/svg+xml'],
} as const

/** Answers with one of the console's built files, which is read when it is first asked for. */
export function pageFile(
  file: URL,
  type: string,
  hasHostLogin: boolean,
): (request: Request) => Promise<Response> {
  let loaded: { plain: Buffer; zipped: Buffer; tag: string } | undefined
  return async ({ headers }) => {
    if (!loaded) {
      const built = await readFile(file)
      const plain = hasHostLogin && type.startsWith('text/html') ? withHostLogin(built) : built
      const tag = `W/"${createHash('sha256').update(plain).digest('base64url')}"`
      loaded = { plain, zipped: gzipSync(plain), tag }
    }

    const common = {
      'Content-Security-Policy': POLICY,
      'Cache-Control': 'no-cache',
      'Referrer-Policy': 'same-origin',
      Vary: 'Accept-Encoding',
      ETag: loaded.tag,
    }
    if (headers.get('If-None-Match')?.includes(loaded.tag.slice('W/'.length)))
      return new Response(null, { status: 304, headers: common })
    const takesZip = /\bgzip\b(?!\s*;\s*q=0(?:\.0*)?\s*(?:,|$))/.test(
      headers.get('Accept-Encoding') ?? '',
    )
    return new Response(takesZip ? loaded.zipped : loaded.plain, {
      headers: { ...common, 'Content-Type': type, ...(takesZip && { 'Content-Encoding': 'gzip' }) },
    })
  }
}

/** The page has to know before its first call, which may be refused for want of a login. */
function withHostLogin(page: Buffer): Buffer {
  return Buffer.from(page.toString().replace('<body>', '<body data-login="host">'))
}
