import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { dirname } from 'node:path'
import { createInterface } from 'node:readline'
import * as z from 'zod'
import { PROGRAM } from './program.js'

const LONGEST_LIFE_MS = 600_000

export interface Served {
  readonly url: string
  readonly pid: number | undefined
  stop(): Promise<void>
}

/** The built program's `serve`, on a SQLite file and a free port. */
export async function serve(store: string): Promise<Served> {
  const folder = dirname(store)
  const server = spawn(process.execPath, [PROGRAM, 'serve', '--port', '0', '--json'], {
    cwd: folder,
    env: { HOME: folder, PLEACH_STORE: store },
    stdio: ['ignore', 'pipe', 'ignore'],
    timeout: LONGEST_LIFE_MS,
  })
  const ended = once(server, 'close')
  const stop = async () => {
    server.kill()
    await ended
  }

  for await (const line of createInterface({ input: server.stdout })) {
    const { url } = z.object({ url: z.string() }).parse(JSON.parse(line))
    return { url, pid: server.pid, stop }
  }
  throw new Error('The server did not start. Run npm run build first.')
}
