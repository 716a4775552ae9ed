// `pleach/client`. It runs in a browser too, so it loads nothing of Node, zod or the workspace.
import type { CallOptions, Command, WorkspaceEvent } from '../../../domain/core/index.js'
import type { Workspace } from '../../../domain/workspace/index.js'
import { PleachError } from '../../../ports/refusal.js'
import {
  commandPath,
  type HeaderValues,
  post,
  PRINTABLE,
  type Server,
} from '../kit/wire/requests.js'
import { resending } from '../kit/wire/resending.js'
import { type ClientEventsOptions, eventsAt } from './events.js'

/** A value, or a function that is asked for it before each request. */
type Current<T> = T | (() => T | Promise<T>)

export interface ClientOptions {
  /** Where the server or `createHttpHandler` is mounted. In a page it may be relative, as `/pleach`. */
  readonly url: string | URL
  /** A token of pleach's, or of the host's own login. It is sent as `Authorization: Bearer`. */
  readonly token?: Current<string | undefined>
  /** For the host's own login. */
  readonly headers?: Current<HeaderValues>
  /** `include` sends the browser's cookies to another origin, whose server needs `allowCookies`. */
  readonly credentials?: RequestInit['credentials']
  /** In place of the global one. */
  readonly fetch?: (url: string, init: RequestInit) => Promise<Response>
}

export interface Client<Own extends Command = never> {
  /**
   * Runs a command, typed by its name. A refusal is thrown as a `PleachError`. A call that gets no
   * answer is sent twice more under the same key, so a write is done once.
   */
  readonly call: Workspace<Own>['call']
  /**
   * What changes, each event once and in order, until the signal. It sits out any outage of a server
   * that has answered it before, and throws any other refusal, such as `conflict` after falling behind.
   */
  readonly events: (options?: ClientEventsOptions) => AsyncGenerator<WorkspaceEvent, void>
}

/** A workspace behind a URL. `Own` is the host's commands, such as `typeof fileBug`. */
export function createClient<Own extends Command = never>(options: ClientOptions): Client<Own> {
  const { url, token, headers, credentials, fetch, ...others } = options
  const [unknown] = Object.keys(others)
  if (unknown !== undefined) {
    throw new PleachError(
      'invalid',
      `createClient has no option ${JSON.stringify(unknown)}. It takes url, token, headers, credentials and fetch.`,
    )
  }

  const server: Server = {
    ...addressOf(url),
    headers: async () => withToken(await current(headers), await current(token)),
    credentials,
    fetch,
  }

  async function call(name: string, args?: unknown, terms: CallOptions = {}): Promise<unknown> {
    const path = commandPath(name)
    return resending(terms, (keyed) => post(server, path, args, keyed))
  }

  // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- the name picks the handler, and so the answer
  return { call: call as Client<Own>['call'], events: (terms) => eventsAt(server, terms) }
}

function addressOf(given: string | URL | undefined): Pick<Server, 'url' | 'query'> {
  const text = String(given ?? '').trim()
  const { location }: { location?: { href: string }; URL: unknown } = globalThis
  // "example.com" is a mistake, and no path of this page.
  const page = /^[./]/.test(text) ? location?.href : undefined
  const url = URL.canParse(text, page) ? new URL(text, page) : undefined
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new PleachError(
      'invalid',
      'The url option is like https://pleach.example.com, with no user or password in it. Only a page can give a path alone.',
    )
  }
  return { url: url.origin + url.pathname.replace(/\/+$/, ''), query: url.search }
}

async function current<T extends object | string | undefined>(given: Current<T>): Promise<T> {
  return typeof given === 'function' ? given() : given
}

function withToken(given: HeaderValues, token: string | undefined): Headers {
  const headers = headersFrom(given)
  if (token === undefined || token === null) return headers

  if (!PRINTABLE.test(token.trim()))
    throw new PleachError(
      'unauthenticated',
      'The token is empty, or holds characters that no token has. Give it alone, without "Bearer".',
    )
  headers.set('Authorization', `Bearer ${token.trim()}`)
  return headers
}

function headersFrom(given: HeaderValues): Headers {
  try {
    return new Headers(given)
  } catch {
    // The platform's own error would show the value, which may be a secret.
    throw new PleachError(
      'invalid',
      'The headers option has a name or a value that HTTP does not allow. Keep them to ASCII, on one line.',
    )
  }
}
