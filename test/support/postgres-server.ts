import { execFileSync } from 'node:child_process'
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'

export const PASSWORD = 'hedge-secret-41'

/** The folder with `initdb`: on the PATH, or where Debian and Homebrew keep it. */
export function postgresBinaries() {
  const versions = (parent) =>
    existsSync(parent)
      ? readdirSync(parent).sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
      : []
  const places = [
    ...(process.env.PATH ?? '').split(delimiter),
    ...['/usr/lib/postgresql', '/opt/homebrew/opt'].flatMap((parent) =>
      versions(parent).map((name) => join(parent, name, 'bin')),
    ),
  ]
  return places.find((place) =>
    ['initdb', 'pg_ctl', 'postgres'].every((name) => existsSync(join(place, name))),
  )
}

/** A throwaway server on loopback. Postgres refuses to run as root, so there it runs as nobody. */
export async function startPostgres(binaries = postgresBinaries()) {
  const folder = mkdtempSync(join(tmpdir(), 'pleach-postgres-'))
  const user = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined
  if (user) chownSync(folder, user.uid, user.gid)
  const run = (program, ...args) =>
    execFileSync(join(binaries, program), args, { cwd: folder, stdio: 'pipe', ...user })

  const data = join(folder, 'data')
  const port = await freePort()
  // Without fsync it still survives its own crash, which is the worst that a test does to it.
  const settings = `-p ${port} -c listen_addresses=127.0.0.1 -c unix_socket_directories='' -c max_connections=200 -c fsync=off`
  writeFileSync(join(folder, 'password'), PASSWORD, { mode: 0o644 })
  run(
    'initdb',
    '-D',
    data,
    '-U',
    'pleach',
    '--pwfile=password',
    '--auth=password',
    '-E',
    'UTF8',
    '--no-locale',
    '--no-sync',
  )

  const server = {
    url: `postgres://pleach:${PASSWORD}@127.0.0.1:${port}/postgres`,
    start: () => void run('pg_ctl', '-D', data, '-l', 'log', '-w', '-o', settings, 'start'),
    stop: (mode = 'fast') => void run('pg_ctl', '-D', data, '-w', '-m', mode, 'stop'),
    remove() {
      if (existsSync(join(data, 'postmaster.pid'))) server.stop('immediate')
      rmSync(folder, { recursive: true, force: true })
    },
  }
  server.start()
  return server
}

export function freePort() {
  return new Promise<number>((resolve) => {
    const probe = createServer().listen(0, '127.0.0.1', () => {
      const { port } = probe.address()
      probe.close(() => resolve(port))
    })
  })
}
