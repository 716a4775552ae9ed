import { quoted } from '../../../domain/core/index.js'
import { PleachError } from '../../../ports/index.js'

const ADDRESS = /^(\d+(\.\d+){3}|\[[\da-f:.]+\])$/

const isFixed = (hostname: string) => hostname === 'localhost' || ADDRESS.test(hostname)

/**
 * A page of another site can reach a server on the reader's own machine, by a request of its own or
 * by pointing its name at that address. An address itself cannot be pointed anywhere.
 */
export function checkOrigin(request: Request, allowedHosts: readonly string[]): void {
  const host = request.headers.get('Host') ?? new URL(request.url).host
  const name = URL.parse(`http://${host}`)?.hostname ?? ''
  const isListed = (hostname: string) =>
    allowedHosts.some((allowed) => allowed.toLowerCase() === hostname)
  // A wildcard counts for the host alone, so that one tenant's page cannot call another's name.
  const isUnderWildcard = isListed(name.replace(/^[^.]+\./, '*.'))
  if (!isFixed(name) && !isListed(name) && !isUnderWildcard) {
    throw new PleachError(
      'forbidden',
      `This server does not answer to the name ${quoted(host)}. Start it with --allow-host for that name.`,
    )
  }

  const origin = request.headers.get('Origin')
  const page = origin === null ? undefined : URL.parse(origin)
  if (page === undefined || page?.host === host.toLowerCase()) return
  // A proxy may rewrite Host. But another port of an address is another program.
  if (page && isListed(page.hostname) && !isFixed(page.hostname)) return
  throw new PleachError(
    'forbidden',
    `A web page from ${quoted(origin ?? '')} may not call this server.`,
  )
}
