import type { ChildProcess } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { readdirSync, readFileSync } from 'node:fs'
import { Writable } from 'node:stream'
import spawn from 'cross-spawn'

/** The time between asking a program to stop and killing it. */
export const GRACE_SECONDS = 2

/**
 * Waits on a pipe that only we hold, so it wakes however we end, and then ends its process group.
 * Unless we said to spare them, it also ends the strays: those that left the group, but have the
 * variable named `$0`.
 */
const WATCHER = `PATH=$PATH:/usr/bin:/bin
strays() { [ "$spare" ] || grep -lsF "$0" /proc/[0-9]*/environ | cut -d/ -f3; }
read spare; kill -TERM $(strays) 0; exec <&-; sleep ${GRACE_SECONDS}; kill -KILL $(strays) 0`

/** Starts the watcher and then becomes the program, so the program is never without one. */
const WATCHED = `(trap '' TERM; /bin/sh -c '${WATCHER}' "$0" <&3 3<&- >/dev/null 2>&1 &)
export "$0=1"; exec "$@" 3<&-`

/** A program and all that it starts. */
export interface Family {
  readonly child: ChildProcess
  /**
   * Asks them to stop, and kills them after the grace. A stray may be a client's shell command, but
   * also a build tool's server that other programs share.
   */
  end(options: { withStrays: boolean }): void
  kill(): void
}

/** It ends when this process does, even by `kill -9`. */
export function startFamily(
  command: readonly string[],
  cwd: string | undefined,
  env: NodeJS.ProcessEnv,
): Family {
  if (process.platform === 'win32') return startOnWindows(command, cwd, env)

  // In lower case, since it is no setting of the program.
  const mark = `pleach_run_${randomBytes(8).toString('hex')}`
  const child = spawn('/bin/sh', ['-c', WATCHED, mark, ...keepingOddNames(env), ...command], {
    cwd,
    env,
    detached: true,
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
  })
  const toWatcher = child.stdio[3]?.on('error', () => undefined)
  return {
    child,
    end({ withStrays }) {
      if (toWatcher instanceof Writable) toWatcher.end(withStrays ? '' : 'spare\n')
    },
    kill() {
      try {
        if (child.pid !== undefined) process.kill(-child.pid, 'SIGKILL')
      } catch {
        // They have all ended.
      }
    },
  }
}

/** Kills every process that was started with this variable. Only Linux can tell which they are. */
export function endMarked(variable: string): void {
  if (process.platform !== 'linux') return
  const others = readdirSync('/proc').filter((name) => /^\d+$/.test(name))
  for (const pid of others.map(Number).filter((id) => id !== process.pid)) {
    try {
      const variables = readFileSync(`/proc/${pid}/environ`, 'latin1').split('\0')
      if (variables.includes(`${variable}=1`)) process.kill(pid, 'SIGKILL')
    } catch {
      // It has ended, or is another user's.
    }
  }
}

/** Some shells drop a variable whose name has a dot or a dash. */
function keepingOddNames(env: NodeJS.ProcessEnv): string[] {
  const odd = Object.entries(env)
    .filter(([name, value]) => value !== undefined && !/^[A-Za-z_]\w*$/.test(name))
    .map(([name, value]) => `${name}=${value}`)
  return odd.length === 0 ? [] : ['/usr/bin/env', ...odd]
}

/** There a `.cmd` shim may stand between us and the program, so the whole tree is ended. */
function startOnWindows(
  [name = '', ...args]: readonly string[],
  cwd: string | undefined,
  env: NodeJS.ProcessEnv,
): Family {
  const child = spawn(name, args, { cwd, env, windowsHide: true })
  const kill = (): void => {
    // The id of one that has ended may be another's by now.
    if (child.pid !== undefined && child.exitCode === null)
      spawn.sync('taskkill', ['/pid', String(child.pid), '/t', '/f'])
  }
  return { child, end: kill, kill }
}
