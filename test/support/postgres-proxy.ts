import { once } from 'node:events'
import { type AddressInfo, connect, createServer, type Socket } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'

export interface PostgresProxy {
  /** The server's URL, leading through the proxy. */
  readonly url: string
  /** Added to each round trip. It may be changed at any time. */
  delayMs: number
  /** The round trips since the last `take`, on all connections, each as the SQL that it carried. */
  take(): string[][]
  close(): void
}

/**
 * A relay on loopback to a Postgres server without TLS. A round trip begins when a client speaks,
 * and ends when the server has answered all that it said. Signing in is not counted.
 */
export async function postgresProxy(serverUrl: string, delayMs = 0): Promise<PostgresProxy> {
  const { hostname, port } = new URL(serverUrl)
  const sockets = new Set<Socket>()
  let trips: string[][] = []

  const relay = createServer({ noDelay: true }, (client) => {
    const server = connect({ host: hostname, port: Number(port || 5432), noDelay: true })
    for (const socket of [client, server]) {
      sockets.add(socket)
      socket.on('error', () => undefined).on('close', () => sockets.delete(socket))
    }

    watchTrips(client, server, (trip) => trips.push(trip))
    forwardLate(client, server, () => proxy.delayMs)
    server.on('close', () => client.end()).pipe(client)
  }).listen(0, '127.0.0.1')
  await once(relay, 'listening')

  const host = `127.0.0.1:${(relay.address() as AddressInfo).port}`
  const proxy: PostgresProxy = {
    url: Object.assign(new URL(serverUrl), { host }).href,
    delayMs,
    take() {
      const taken = trips
      trips = []
      return taken
    },
    close() {
      sockets.forEach((socket) => socket.destroy())
      relay.close()
    },
  }
  return proxy
}

/** Like a long wire: chunks that are sent together arrive together, and in order. */
function forwardLate(from: Socket, to: Socket, delayMs: () => number): void {
  let last: Promise<unknown> = Promise.resolve()
  const later = (act: () => unknown): void => {
    last = Promise.all([last, delayMs() > 0 && sleep(delayMs())]).then(act)
  }

  from.on('data', (chunk: Buffer) => later(() => to.write(chunk)))
  from.on('close', () => later(() => to.end()))
}

function watchTrips(client: Socket, server: Socket, onTrip: (trip: string[]) => void): void {
  let trip: string[] | undefined = []
  let unanswered = 1

  onMessages(client, { hasGreeting: true }, (type, body) => {
    if (type === 'X') return
    if (!trip) onTrip((trip = []))
    // Each Query and each Sync is answered by one ReadyForQuery, as is signing in.
    if (type === 'Q' || type === 'S') unanswered += 1
    // A Query holds its text. A Parse holds a name, and then its text.
    if (type === 'Q' || type === 'P') trip.push(body.toString().split('\0')[type === 'Q' ? 0 : 1]!)
  })
  onMessages(server, { hasGreeting: false }, (type) => {
    if (type === 'Z' && --unanswered === 0) trip = undefined
  })
}

/** A message is a letter, a length and a body. A client's first one has no letter. */
function onMessages(
  socket: Socket,
  { hasGreeting }: { hasGreeting: boolean },
  listener: (type: string, body: Buffer) => void,
): void {
  let unread = Buffer.from(hasGreeting ? ' ' : '')

  socket.on('data', (chunk: Buffer) => {
    unread = Buffer.concat([unread, chunk])
    while (unread.length >= 5 && unread.length > unread.readInt32BE(1)) {
      const end = 1 + unread.readInt32BE(1)
      listener(unread.toString('latin1', 0, 1), unread.subarray(5, end))
      unread = unread.subarray(end)
    }
  })
}
