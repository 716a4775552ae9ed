import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createConnection } from 'node:net'
import { createInterface } from 'node:readline'
import { fileURLToPath } from 'node:url'
import { onTestFinished } from 'vitest'
import { addTask, sandbox } from './program.js'
import { tempFolder } from './workspace.js'

const PROGRAM = fileURLToPath(new URL('../../dist/program/pleach.js', import.meta.url))

/** A store with a topic and the owner's token, on which any number of servers can be started. */
export async function servedStore(url?: string) {
  const box = sandbox()
  const store = url ?? box.store
  const owner = await box.library(store)
  const creative_id = await addTask(owner)
  const topic_id = (await owner.call('topic_create', { creative_id, name: 'Plan' })).id
  const tokenFor = async (actor) =>
    (await owner.call('token_create', { for: actor, scope: 'full' })).token
  const token = await tokenFor(1)

  async function start() {
    const folder = tempFolder()
    const child = spawn(process.execPath, [PROGRAM, 'serve', '--port', '0', '--json'], {
      cwd: folder,
      env: { HOME: folder, XDG_STATE_HOME: tempFolder(), PLEACH_STORE: store },
      stdio: ['ignore', 'pipe', 'ignore'],
    })
    const ended = once(child, 'close')
    onTestFinished(async () => {
      child.kill('SIGKILL')
      await ended
    })
    const [line] = await once(createInterface({ input: child.stdout }), 'line')
    const address = JSON.parse(line).url
    const env = { PLEACH_URL: address, PLEACH_TOKEN: token }
    return { ...clientOf(address, token), folder, env, ended, signal: (name) => child.kill(name) }
  }
  return { box, owner, creative_id, topic_id, token, tokenFor, start }
}

export function clientOf(url: string, token: string) {
  const post = (name: string, body: string) =>
    fetch(`${url}/api/${name}`, {
      method: 'POST',
      headers: { Authorization: `Bearer ${token}` },
      body,
    })

  /** A connection on which the test writes the bytes itself. */
  async function dial() {
    const socket = createConnection(Number(new URL(url).port), '127.0.0.1')
    onTestFinished(() => void socket.destroy())
    let received = ''
    socket.on('data', (bytes) => (received += bytes.toString())).on('error', () => {})
    const closed = new Promise((resolve) => socket.once('close', () => resolve(received)))
    await once(socket, 'connect')
    return { socket, closed, received: () => received }
  }

  return {
    url,
    post,
    dial,
    call: async (name: string, args = {}) => (await post(name, JSON.stringify(args))).json(),
    /** Sends a request's head, and leaves its body to the test. */
    begin: async (name: string, ...headers: string[]) => {
      const line = await dial()
      const head = [
        `POST /api/${name} HTTP/1.1`,
        'Host: localhost',
        `Authorization: Bearer ${token}`,
      ]
      line.socket.write([...head, ...headers, '', ''].join('\r\n'))
      return line
    },
  }
}
