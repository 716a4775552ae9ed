import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'

const WITH_LOOPBACK = [
  'sh',
  '-c',
  'PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec "$@"',
  'sh',
]

/** The words that put the command after them in a network namespace, if there can be one. */
export function findIsolation() {
  return [
    ['unshare', '--net', ...WITH_LOOPBACK],
    ['unshare', '--net', '--map-root-user', ...WITH_LOOPBACK],
  ].find(([command, ...args]) => spawnSync(command, [...args, 'true']).status === 0)
}

/** Throws unless this process can reach nothing but loopback. */
export function assertOnlyLoopback() {
  const rows = (name: string) => readFileSync(`/proc/net/${name}`, 'utf8').trim().split('\n')
  const devices = rows('dev')
    .slice(2)
    .map((row) => row.split(':')[0].trim())

  if (devices.join() !== 'lo') {
    throw new Error(`A client could reach ${devices.join(', ')}. Run: npm run test:clients`)
  }
}
