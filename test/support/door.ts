import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { fileURLToPath } from 'node:url'
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import { onTestFinished } from 'vitest'
import { listen } from '../../src/adapters/http/listen.js'
import { createHttpHandler } from '../../src/composition/http.js'
import { connect } from './program.js'
import { tempFolder } from './workspace.js'

const PROGRAM = fileURLToPath(new URL('../../dist/program/pleach.js', import.meta.url))

const bearer = (token?: string) => (token ? { Authorization: `Bearer ${token}` } : {})

export async function tokenFor(workspace, actor: string | number = 1, scope = 'full', more = {}) {
  return (await workspace.call('token_create', { for: actor, scope, ...more })).token
}

/** The ways to call a server. `send` stands in for the network. */
export function clientOf(url: string, send: (request: Request) => Promise<Response> = fetch) {
  async function post(path: string, token?: string, args: unknown = {}, headers = {}) {
    const response = await send(
      new Request(url + path, {
        method: 'POST',
        headers: { 'Content-Type': 'application/json', ...bearer(token), ...headers },
        body: JSON.stringify(args),
      }),
    )
    const isJson = response.headers.get('Content-Type')?.includes('json')
    const body = await (isJson ? response.json() : response.text())
    return { status: response.status, headers: response.headers, body }
  }
  return {
    url,
    post,
    api: (name: string, token?: string, args?: unknown, headers?: object) =>
      post(`/api/${name}`, token, args, headers),
    get: (path: string, token?: string) =>
      send(new Request(url + path, { headers: bearer(token) })),
    mcp: (token: string) =>
      connect(
        new StreamableHTTPClientTransport(new URL(`${url}/mcp`), {
          requestInit: { headers: bearer(token) },
          fetch: (address, init) => send(new Request(address, init)),
        }),
      ),
  }
}

/** Signs in as a page does. `browser` is the headers that it then sends. */
export async function signIn(door, secret: string, headers = {}) {
  const reply = await door.post('/sign-in', secret, {}, headers)
  const Cookie = reply.headers.get('Set-Cookie')?.split(';')[0]
  return { ...reply, browser: { Cookie, 'Pleach-Key': reply.body.key } }
}

/** The handler alone, with no socket. */
export const handlerDoor = (options) => clientOf('http://localhost', createHttpHandler(options))

/** The handler on a free port, in this process. */
export async function listeningDoor(options) {
  const server = await listen(createHttpHandler(options), '127.0.0.1', 0)
  onTestFinished(() => server.close())
  return clientOf(server.url)
}

/** The built program's `serve`, on a free port. */
export async function servedDoor(store: string, flags: string[] = [], home = tempFolder()) {
  const args = [PROGRAM, 'serve', '--port', '0', '--json', '--store', store, ...flags]
  const child = spawn(process.execPath, args, { cwd: home, env: { HOME: home } })
  const closed = once(child, 'close')
  let log = ''
  child.stderr.on('data', (chunk) => (log += chunk))
  async function stop(signal: NodeJS.Signals = 'SIGTERM') {
    child.kill(signal)
    return { code: (await closed)[0], log }
  }
  onTestFinished(async () => {
    await stop('SIGKILL')
  })

  let printed = ''
  for await (const line of createInterface({ input: child.stdout })) {
    printed += line
    if (!line.endsWith('}')) continue
    const { url, setup_token } = JSON.parse(printed)
    if (url) return { ...clientOf(url), setupToken: setup_token, stop }
  }
  throw new Error(`The server did not start: ${printed}${log}`)
}
