import { readFileSync, readlinkSync } from 'node:fs'
import { hostname } from 'node:os'
import { checksum } from '../../../domain/core/index.js'

/** The same for all processes that can see each other's ids. */
export function machineId(): string {
  return checksum(hostname() + attempt(() => readlinkSync('/proc/self/ns/pid')))
}

/** Tells a process from a later one with its id. `x` where the system does not say. */
export function birthOf(pid: number): string {
  const fields = statusOf(pid)
  return fields[19]
    ? checksum(attempt(() => readFileSync('/proc/sys/kernel/random/boot_id', 'utf8')) + fields[19])
    : 'x'
}

export function isRunning(pid: number, birth: string): boolean {
  try {
    process.kill(pid, 0)
  } catch (error) {
    if (error instanceof Error && 'code' in error && error.code === 'ESRCH') return false
  }
  const now = birthOf(pid)
  const isZombie = statusOf(pid)[0] === 'Z'
  return !isZombie && (now === birth || now === 'x' || birth === 'x')
}

/** The fields of Linux's `stat` file that follow the program's name. */
function statusOf(pid: number): string[] {
  const status = attempt(() => readFileSync(`/proc/${pid}/stat`, 'utf8'))
  return status.slice(status.lastIndexOf(')') + 2).split(' ')
}

function attempt(read: () => string): string {
  try {
    return read()
  } catch {
    return ''
  }
}
