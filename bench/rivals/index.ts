import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { newFolder } from '../stores.js'
import { backlog } from './backlog.js'
import type { Peer, Seeded } from './rival.js'
import { serverMemory } from './server-memory.js'
import { taskMaster } from './task-master.js'

const PEERS: readonly Peer[] = [backlog, taskMaster, serverMemory]
const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'pleach-bench')
const INSTALL_MS = 600_000

/** All of them or a fault, since a target is set by the best. */
export function seededPeers(size: number): Seeded[] {
  return PEERS.map((peer) => ({
    ...peer.seed(installed(peer), newFolder(), size),
    name: peer.name.replace(/^@.*\//, ''),
  }))
}

/** The folder of its package, which is installed on first use, with no scripts run. */
function installed({ name, version }: Peer): string {
  const spec = `${name}@${version}`
  const prefix = join(CACHE, spec.replace('/', '+'))
  if (!existsSync(prefix)) {
    console.error(`Installing ${spec} into ${prefix}`)
    // An install that breaks off must not pass for a whole one.
    const staging = `${prefix}.partial`
    rmSync(staging, { recursive: true, force: true })
    mkdirSync(staging, { recursive: true })
    execFileSync('npm', ['install', '--prefix', staging, '--ignore-scripts', '--no-audit', spec], {
      stdio: ['ignore', 'ignore', 'pipe'],
      timeout: INSTALL_MS,
    })
    renameSync(staging, prefix)
  }
  return join(prefix, 'node_modules', name)
}
