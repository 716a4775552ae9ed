import {
  createHandler,
  type HttpHandler,
  type HttpHandlerOptions,
} from '../adapters/frontends/http/app.js'
import { mcpEndpoint } from '../adapters/frontends/mcp/http.js'
import { warnOfUnknown } from '../adapters/kit/warnings.js'

export type { HttpHandler, HttpHandlerOptions, LogEntry } from '../adapters/frontends/http/app.js'
// Their names in the first release.
export type {
  HttpHandler as Door,
  HttpHandlerOptions as DoorOptions,
} from '../adapters/frontends/http/app.js'
export type { Authenticate, Tenant, Visitor } from '../adapters/frontends/http/visitors.js'

/** The same from `src`, from `dist` and from the bundled program. */
const PAGE_FOLDER = new URL('../../dist/console/', import.meta.url)

/** A workspace as a `fetch` handler: MCP, the JSON API, the console, image URLs and health. */
export function createHttpHandler(options: HttpHandlerOptions): HttpHandler {
  warnOfUnknown('createHttpHandler', options, {
    workspace: true,
    authenticate: true,
    console: true,
    allowedHosts: true,
    allowedOrigins: true,
    allowCookies: true,
    basePath: true,
    requestsPerSecond: true,
    closing: true,
    log: true,
    onFault: true,
  })

  return createHandler(options, mcpEndpoint(options), PAGE_FOLDER)
}
