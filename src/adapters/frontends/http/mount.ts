/** With a slash before it and none after, or empty. */
export function basePathOf(given = ''): string {
  return given.replace(/^\/?/, '/').replace(/\/$/, '')
}

/** The base path as this request spells it, since it may hold a parameter such as `:tenant`. */
export function mountOf({ url }: Request, basePath: string): string {
  if (!basePath.includes('/:')) return basePath
  return new URL(url).pathname.split('/', basePath.split('/').length).join('/')
}

/** What follows the base path. */
export function routeOf(path: string, basePath: string): string {
  return `/${path.split('/').slice(basePath.split('/').length).join('/')}`
}
