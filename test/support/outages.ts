import { once } from 'node:events'
import { connect, createServer } from 'node:net'

/** SQLite answers a database that may not grow as it does a full disk. */
export function fillableDisk() {
  const databases = []
  let isFull = false

  function limit(database) {
    // SQLite raises a limit that is too low to the present size.
    if (database.open) database.pragma(`max_page_count = ${isFull ? 1 : 2 ** 30}`)
  }

  function setFull(value) {
    isFull = value
    databases.forEach(limit)
  }

  return {
    add(database) {
      databases.push(database)
      limit(database)
    },
    outages: {
      'a full disk'() {
        setFull(true)
        return () => setFull(false)
      },
    },
  }
}

export function faultyFileSystem(real) {
  let fault
  const failing = (code, methods) => () => {
    fault = { code, methods }
    return () => (fault = undefined)
  }
  const guarded =
    (name) =>
    (...args) => {
      if (!fault?.methods.test(name)) return real[name](...args)
      throw Object.assign(new Error(fault.code), { code: fault.code })
    }

  return {
    fs: new Proxy({}, { get: (_, name) => guarded(name) }),
    outages: {
      'a full disk': failing('ENOSPC', /^(write|mkdir)Sync$/),
      'a disk that is gone': failing('EIO', /^(?!close)/),
    },
  }
}

/** A relay on loopback to the tests' Postgres server, and the URL that leads through it. */
export async function cuttableLine(serverUrl) {
  const { hostname, port } = new URL(serverUrl)
  const sockets = new Set()
  let isCut = false

  const relay = createServer({ noDelay: true }, (near) => {
    if (isCut) return near.destroy()

    const far = connect({ host: hostname, port: Number(port || 5432), noDelay: true })
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from)
      from.on('error', () => to.destroy()).pipe(to)
    }
  }).listen(0, '127.0.0.1')
  await once(relay, 'listening')

  const cut = () => sockets.forEach((socket) => socket.destroy())
  return {
    url: Object.assign(new URL(serverUrl), { host: `127.0.0.1:${relay.address().port}` }).href,
    outages: {
      'a cut connection'() {
        isCut = true
        cut()
        return () => (isCut = false)
      },
    },
    dispose() {
      cut()
      relay.close()
    },
  }
}
