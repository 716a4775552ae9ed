import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { onTestFinished } from 'vitest'
import { PROGRAM } from './program.js'

/** The built program's `serve` or `open`, once it listens. `ready` is what it then printed. */
export async function startServer(args: string[], cwd: string, env = {}, program = PROGRAM) {
  const child = spawn(process.execPath, [program, ...args, '--json'], {
    cwd,
    env: { HOME: cwd, ...env },
  })
  const ended = once(child, 'close')
  let log = ''
  child.stderr.on('data', (chunk) => (log += chunk))

  const signal = (name: NodeJS.Signals) => child.kill(name)
  async function stop(name: NodeJS.Signals = 'SIGTERM') {
    signal(name)
    return { code: (await ended)[0], log }
  }
  onTestFinished(async () => {
    await stop('SIGKILL')
  })

  for await (const line of createInterface({ input: child.stdout })) {
    const ready = JSON.parse(line)
    if (ready.url) return { ready, ended, signal, stop }
    log += line
  }
  throw new Error(`The server did not start: ${log}`)
}
