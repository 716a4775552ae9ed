import { randomBytes } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { StoreError } from '../../../ports/index.js'
import type { Folder } from './folder.js'
import { birthOf, isRunning, machineId } from './processes.js'

export const LOCKS = 'locks'

const WAIT_MS = 120_000
const LONGEST_PAUSE_MS = 16

/** Whether a holder in another container lives cannot be asked, so its age has to tell. */
const STRANGER_LIFE_MS = 10 * 60_000

const MACHINE = machineId()
const SELF = `${MACHINE}-${process.pid}-${birthOf(process.pid)}-${randomBytes(4).toString('hex')}`

/** The claims of this process that are in use. Any other of its claims is a leftover. */
const inUse = new Set<string>()
let claimCount = 0

/**
 * Runs the work while no other process or store object does. Each contender makes a file of its
 * own and then looks: it holds the lock if no other living one is there, or else steps back. A dead
 * holder's file is removed by its exact name, so two that take over cannot both win.
 */
export async function withLock<T>(folder: Folder, work: () => Promise<T> | T): Promise<T> {
  const claim = `${SELF}-${++claimCount}`
  inUse.add(claim)
  try {
    await acquire(folder, claim)
    return await work()
  } finally {
    inUse.delete(claim)
    release(folder, claim)
  }
}

/** Whether a file in the folder of locks is ours, and so may be removed. */
export function isClaim(name: string): boolean {
  return /^[a-z\d]+-\d+-[a-z\d]+-[a-f\d]{8}-\d+$/.test(name)
}

async function acquire(folder: Folder, claim: string): Promise<void> {
  const deadline = performance.now() + WAIT_MS
  for (let pause = 1; ; pause = Math.min(LONGEST_PAUSE_MS, pause * 2)) {
    let rival = livingRival(folder, claim)
    if (rival === undefined) {
      folder.makeFolder(LOCKS)
      folder.touch(`${LOCKS}/${claim}`)
      rival = livingRival(folder, claim)
      if (rival === undefined) return
      folder.remove(`${LOCKS}/${claim}`)
    }

    if (performance.now() > deadline) {
      throw new StoreError(
        'unavailable',
        `Another process has held the store ${folder.path} for too long. Try again; if none is running, delete ${LOCKS}/${rival} in it.`,
      )
    }
    await sleep(1 + Math.random() * pause)
  }
}

function livingRival(folder: Folder, claim: string): string | undefined {
  return folder.list(LOCKS).find((name) => {
    if (name === claim || !isClaim(name)) return false
    if (isAlive(folder, name)) return true
    folder.remove(`${LOCKS}/${name}`)
    return false
  })
}

function isAlive(folder: Folder, name: string): boolean {
  if (name.startsWith(SELF)) return inUse.has(name)

  const [machine, pid, birth = ''] = name.split('-')
  if (machine === MACHINE) return isRunning(Number(pid), birth)
  return Date.now() - (folder.peek(`${LOCKS}/${name}`, 0)?.modifiedAt ?? 0) < STRANGER_LIFE_MS
}

/** A fault here must not fail work that is done. What stays is a leftover for the next attempt. */
function release(folder: Folder, claim: string, attempts = 3): void {
  try {
    folder.remove(`${LOCKS}/${claim}`)
  } catch {
    if (attempts > 1) release(folder, claim, attempts - 1)
  }
}
