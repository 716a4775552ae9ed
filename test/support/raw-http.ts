import { once } from 'node:events'
import { createConnection } from 'node:net'
import { onTestFinished } from 'vitest'

/** A connection on which the test writes the bytes itself. */
export async function dial(url: string) {
  const socket = createConnection(Number(new URL(url).port), '127.0.0.1')
  onTestFinished(() => void socket.destroy())
  let received = ''
  socket.on('data', (bytes) => (received += bytes.toString())).on('error', () => {})
  const closed = new Promise((resolve) => socket.once('close', () => resolve(received)))
  await once(socket, 'connect')
  return { socket, closed, received: () => received }
}

/** Sends the head of a command's request, and leaves its body to the test. */
export async function begin(url: string, name: string, token: string, ...headers: string[]) {
  const line = await dial(url)
  const head = [`POST /api/${name} HTTP/1.1`, 'Host: localhost', `Authorization: Bearer ${token}`]
  line.socket.write([...head, ...headers, '', ''].join('\r\n'))
  return line
}
