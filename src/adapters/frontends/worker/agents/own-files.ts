import { createHash, randomUUID } from 'node:crypto'
import { existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { PleachError } from '../../../../ports/index.js'
import { shellQuote } from '../../kit/shell-quote.js'

/** Not in the project, and not in the temporary folder, where a client's sandbox may write. */
export function ownPath(kind: 'sessions' | 'settings', key: string): string {
  const state = process.env.XDG_STATE_HOME || join(homedir(), '.local', 'state')
  const name = createHash('sha256').update(key).digest('hex').slice(0, 24)
  return join(state, 'pleach', 'worker', kind, name)
}

/** Another worker never reads half of it. */
export function writeWhole(path: string, text: string): void {
  const draft = `${path}.${randomUUID()}`
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
    writeFileSync(draft, text, { mode: 0o700 })
    renameSync(draft, path)
  } catch (cause) {
    throw new PleachError(
      'invalid',
      `The worker cannot write in ${dirname(path)}. Make it writable, or set XDG_STATE_HOME.`,
      { cause },
    )
  }
}

/** The path of a file with this text, which must hold no secret. Runs share it, so none cleans up. */
export function settingsFile(name: string, text: string): string {
  const path = join(ownPath('settings', text), name)
  if (!existsSync(path)) writeWhole(path, text)
  return path
}

/** A folder for the PATH, whose `pleach` is this very program. */
export function commandFolder(program: readonly string[]): string {
  const script = `#!/bin/sh\nexec ${program.map(shellQuote).join(' ')} "$@"\n`
  const folder = dirname(settingsFile('pleach', script))

  // There a client's shell may be Git's bash, or PowerShell.
  const batch = join(folder, 'pleach.cmd')
  if (process.platform === 'win32' && !existsSync(batch)) {
    const words = program.map((word) => `"${word.replaceAll('%', '%%')}"`)
    writeWhole(batch, `@${words.join(' ')} %*\r\n`)
  }
  return folder
}
