import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, existsSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { onTestFinished, vi } from 'vitest'
import { freePort } from './postgres-server.js'
import { sql } from './postgres.js'
import { tempFolder } from './workspace.js'

export const PGBOUNCER = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin']
  .map((place) => join(place, 'pgbouncer'))
  .find((path) => existsSync(path))

/** A PgBouncer in transaction mode on loopback, until the test ends. Gives the URL that leads through it. */
export async function throughPgBouncer(serverUrl: string, connections: number): Promise<string> {
  if (!PGBOUNCER) throw new Error('PgBouncer is not installed (Debian: apt-get install pgbouncer).')
  const { hostname, port, username, password } = new URL(serverUrl)
  const ownPort = await freePort()
  const folder = tempFolder()
  const [users, settings] = [join(folder, 'users'), join(folder, 'pgbouncer.ini')]
  writeFileSync(users, `"${decodeURIComponent(username)}" "${decodeURIComponent(password)}"\n`)
  writeFileSync(
    settings,
    `[databases]
* = host=${hostname} port=${port || 5432}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${ownPort}
unix_socket_dir =
auth_type = plain
auth_file = ${users}
pool_mode = transaction
default_pool_size = ${connections}
server_round_robin = 1
`,
  )

  // It refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined
  if (user) chmodSync(folder, 0o755)
  const child = spawn(PGBOUNCER, [settings], { stdio: 'ignore', ...user })
  const ended = once(child, 'exit')
  onTestFinished(async () => {
    child.kill('SIGKILL')
    await ended
  })

  const url = Object.assign(new URL(serverUrl), { host: `127.0.0.1:${ownPort}` }).href
  await vi.waitFor(() => sql('SELECT 1', [], url), 30_000)
  return url
}
