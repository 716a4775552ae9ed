import { existsSync, readFileSync, realpathSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import spawn from 'cross-spawn'
import which from 'which'
import type { Launch } from './client.js'

/** How a client's settings start pleach. */
export interface Installation {
  readonly launch: Launch
  /** Whether that works on another machine. */
  readonly isPortable: boolean
  /** What an agent types in its shell. */
  readonly shellNames: readonly string[]
}

const ENTRY = 'dist/program/pleach.js'

/** npx and npm's scripts put these on the PATH, for their own run only. */
const PASSING_FOLDER = /[\\/]node_modules[\\/]\.bin[\\/]?$/

/**
 * Finds the project's pleach from any of its folders, and the main worktree's from a new one that
 * has no `node_modules` yet. `npx` would do neither the second, nor start without a shell on
 * Windows. It holds nothing that sh, cmd or PowerShell expands between double quotes.
 */
const FIND_IN_PROJECT = `require(path.join(require.resolve('pleach/package.json',{paths:['.',child_process.spawnSync('git',['rev-parse','--git-common-dir']).stdout+'/..']}),'../${ENTRY}'))`

/** The project's own comes first, since all who share the project have that one. */
export function findInstallation(folder: string, entry: string): Installation {
  const path = (process.env.PATH ?? '')
    .split(delimiter)
    .filter((place) => place !== '' && !PASSING_FOLDER.test(place))
    .join(delimiter)
  const found = path ? which.sync('pleach', { path, nothrow: true }) : null
  const isOnPath =
    found !== null && (realpathSync(found) === entry || fits({ command: found, args: [] }, folder))

  // `node -e` has no script's name among its arguments, so one is put in.
  const inProject = { command: 'node', args: ['-e', FIND_IN_PROJECT, 'pleach'] }
  if (namesPleach(folder) && fits(inProject, folder)) {
    const shellNames = ['npx pleach', ...(isOnPath ? ['pleach'] : [])]
    return { launch: inProject, isPortable: true, shellNames }
  }

  const launch = isOnPath ? { command: 'pleach', args: [] } : byPath(entry)
  return { launch, isPortable: isOnPath, shellNames: ['pleach'] }
}

function namesPleach(folder: string): boolean {
  const manifest = join(folder, 'package.json')
  if (existsSync(join(folder, 'node_modules', 'pleach'))) return true
  return existsSync(manifest) && /"pleach"\s*:/.test(readFileSync(manifest, 'utf8'))
}

/** Whether it starts a pleach that can read new settings, which release 1 cannot. */
function fits({ command, args }: Launch, cwd: string): boolean {
  const options = { cwd, encoding: 'utf8', timeout: 60_000 } as const
  const { status, stdout } = spawn.sync(command, [...args, 'mcp', '--help'], options)
  return status === 0 && stdout.includes('--client')
}

/** PowerShell takes a quoted path for a text, and its `&` would break the line in the other shells. */
function byPath(entry: string): Launch {
  return { command: process.platform === 'win32' ? 'node' : process.execPath, args: [entry] }
}
