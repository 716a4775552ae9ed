import { quoted } from '../../../domain/core/index.js'
import { PleachError } from '../../../ports/index.js'

// A page of another site can reach a server on the reader's own machine, by a request of its own or
// by pointing its name at that address. An address itself cannot be pointed anywhere.

const ADDRESS = /^(\d+(\.\d+){3}|\[[\da-f:.]+\])$/

const isFixed = (hostname: string) => hostname === 'localhost' || ADDRESS.test(hostname)

const isAmong = (allowedHosts: readonly string[], hostname: string) =>
  allowedHosts.some((allowed) => allowed.toLowerCase() === hostname)

const hostOf = ({ headers, url }: Request) => headers.get('Host') ?? new URL(url).host

export function checkHost(request: Request, allowedHosts: readonly string[]): void {
  const host = hostOf(request)
  const name = URL.parse(`http://${host}`)?.hostname ?? ''
  const spellings = [name, name.replace(/^[^.]+\./, '*.')]
  if (isFixed(name) || spellings.some((one) => isAmong(allowedHosts, one))) return
  throw new PleachError(
    'forbidden',
    `This server does not answer to the name ${quoted(host)}. Start it with --allow-host for that name.`,
  )
}

/** Whether it comes from the server's own page, or from no page at all. */
export function isOwnPage(request: Request, allowedHosts: readonly string[]): boolean {
  const origin = request.headers.get('Origin')
  if (origin === null) return true

  const page = URL.parse(origin)
  if (!page) return false
  if (page.host === hostOf(request).toLowerCase()) return true
  // A proxy may rewrite Host. But another port of an address is another program, and another name
  // under a wildcard is another tenant.
  return isAmong(allowedHosts, page.hostname) && !isFixed(page.hostname)
}

export function pageRefusal({ headers }: Request, wayOut: string): PleachError {
  return new PleachError(
    'forbidden',
    `A web page from ${quoted(headers.get('Origin') ?? '')} may not call this server. ${wayOut}`,
  )
}
