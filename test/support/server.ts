import { onTestFinished } from 'vitest'
import { listen } from '../../src/adapters/frontends/http/listen.js'
import { createHttpHandler } from '../../src/entry-points/http.js'
import { connect, httpTransport, type Mode } from './mcp-client.js'
import { startServer } from './start-server.js'
import { tempFolder } from './workspace.js'

const bearer = (token?: string) => (token ? { Authorization: `Bearer ${token}` } : {})

export async function tokenFor(workspace, actor: string | number = 1, scope = 'full', more = {}) {
  return (await workspace.call('token_create', { for: actor, scope, ...more })).token
}

/** The ways to call a server. `send` stands in for the network. */
export function clientOf(url: string, send: (request: Request) => Promise<Response> = fetch) {
  async function postText(path: string, token: string | undefined, text: string, headers = {}) {
    const response = await send(
      new Request(url + path, {
        method: 'POST',
        headers: { 'Content-Type': 'application/json', ...bearer(token), ...headers },
        body: text,
      }),
    )
    const isJson = response.headers.get('Content-Type')?.includes('json')
    const body = await (isJson ? response.json() : response.text())
    return { status: response.status, headers: response.headers, body }
  }
  const post = (path: string, token?: string, args: unknown = {}, headers = {}) =>
    postText(path, token, JSON.stringify(args), headers)

  return {
    url,
    post,
    postText,
    /** Calls commands with one token, and gives each answer or refusal. */
    callerWith: (token: string) => async (name: string, args?: object) =>
      (await post(`/api/${name}`, token, args)).body,
    api: (name: string, token?: string, args?: unknown, headers?: object) =>
      post(`/api/${name}`, token, args, headers),
    get: (path: string, token?: string) =>
      send(new Request(url + path, { headers: bearer(token) })),
    mcp: (token: string, mode?: Mode, person?) => {
      const options = {
        requestInit: { headers: bearer(token) },
        fetch: (address, init) => send(new Request(address, init)),
      }
      return connect(httpTransport(new URL(`${url}/mcp`), options, mode), person, mode)
    },
  }
}

/** Signs in as a page does. `browser` is the headers that it then sends. */
export async function signIn(client, secret: string, headers = {}) {
  const reply = await client.post('/sign-in', secret, {}, headers)
  const Cookie = reply.headers.get('Set-Cookie')?.split(';')[0]
  return { ...reply, browser: { Cookie, 'Pleach-Key': reply.body.key } }
}

/** The handler alone, with no socket. */
export const handlerClient = (options) => clientOf('http://localhost', createHttpHandler(options))

/** The handler on a free port, in this process. */
export async function listeningServer(options) {
  const server = await listen(createHttpHandler(options), '127.0.0.1', 0)
  onTestFinished(() => server.close())
  return clientOf(server.url)
}

/** The built program's `serve`, on a free port. */
export async function programServer(
  store: string,
  flags: string[] = [],
  home = tempFolder(),
  port = '0',
) {
  const args = ['serve', '--port', port, '--store', store, ...flags]
  const { ready, stop } = await startServer(args, home)
  return { ...clientOf(ready.url), setupToken: ready.setup_token, stop }
}
