/** With a slash before it and none after, or empty. */
export function basePathOf(given = ''): string {
  return given.replace(/^\/?/, '/').replace(/\/$/, '')
}

/** The base path as this request spells it, since it may hold a parameter such as `:tenant`. */
export function mountOf({ url }: Request, basePath: string): string {
  if (!basePath.includes('/:')) return basePath
  return new URL(url).pathname.split('/', basePath.split('/').length).join('/')
}

/** Longer than any real address, and short enough to leave a page its room. */
const LONGEST_URL = 300

/**
 * Where this caller reaches the server's images. A proxy's headers are taken at their word, since
 * only the one who sent them gets the answer.
 */
export function assetsUrlOf(request: Request, basePath: string): string {
  const { protocol, host } = new URL(request.url)
  const forwarded = (name: string) =>
    request.headers.get(`X-Forwarded-${name}`)?.split(',')[0]?.trim()
  const path = `${mountOf(request, basePath)}/assets/`

  const scheme = forwarded('Proto') === 'https' ? 'https:' : protocol
  const name = forwarded('Host') ?? request.headers.get('Host') ?? host
  const outer = URL.parse(`${scheme}//${name}${basePathOf(forwarded('Prefix'))}${path}`)
  const url = outer && outer.origin + outer.pathname
  return url?.endsWith('/assets/') && url.length <= LONGEST_URL
    ? url
    : `${protocol}//${host}${path}`
}

/** What follows the base path. */
export function routeOf(path: string, basePath: string): string {
  return `/${path.split('/').slice(basePath.split('/').length).join('/')}`
}
