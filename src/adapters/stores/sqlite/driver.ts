import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join, sep } from 'node:path'
import type Sqlite from 'better-sqlite3'
import { StoreError } from '../../../ports/index.js'

interface RequireDriver {
  (name: 'better-sqlite3'): typeof Sqlite
  (name: 'better-sqlite3/package.json'): { readonly version: string }
  resolve(name: string): string
}

// A host's CommonJS bundle has no `import.meta`. And `node -e` has a `__filename` that is no path.
const require: RequireDriver = createRequire(import.meta.url ?? __filename)

/** Version 13 ships its binaries, but crashes a Node without Node-API 10, which came with 22.14. */
const BEST_MAJOR = Number(process.versions.napi) >= 10 ? 13 : 12
const INSTALL = `npm install better-sqlite3@${BEST_MAJOR}`

interface Installed {
  readonly folder: string
  readonly major: number
}

type Open = (path: string, options: Sqlite.Options) => Sqlite.Database

let open: Open | undefined

/** Loads the driver on first use. If that fails, the error has the command that repairs it. */
export function openDatabase(path: string, options: Sqlite.Options): Sqlite.Database {
  open ??= loadDriver()
  return open(path, options)
}

function loadDriver(): Open {
  const installed = findDriver()
  if (installed.major > BEST_MAJOR) {
    const problem = `is version ${installed.major}, which needs Node 22.14 or later, and this is Node ${process.versions.node}`
    throw driverError(problem, reinstall(installed))
  }

  try {
    const Driver = require('better-sqlite3')
    // Left to search, version 12 loads two more packages and tries other folders first.
    const built = join(installed.folder, 'build', 'Release', 'better_sqlite3.node')
    const nativeBinding = installed.major === 12 && existsSync(built) ? built : undefined
    const loaded: Open = (path, options) => new Driver(path, { ...options, nativeBinding })
    // The native part is loaded only with the first database.
    loaded(':memory:', {}).close()
    return loaded
  } catch (error) {
    const repair = installed.major === BEST_MAJOR ? rebuild(installed) : reinstall(installed)
    throw driverError(problemOf(error), repair, error)
  }
}

function findDriver(): Installed {
  try {
    const { version } = require('better-sqlite3/package.json')
    const folder = dirname(require.resolve('better-sqlite3/package.json'))
    return { folder, major: Number.parseInt(version, 10) }
  } catch (error) {
    const repair = `in the project that has pleach (add --global if pleach is global): ${INSTALL}`
    throw driverError('is not installed', repair, error)
  }
}

function problemOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error)
  if (message.includes('Could not locate the bindings file'))
    return 'is not built, as happens when npm blocks install scripts'
  if (/NODE_MODULE_VERSION|did not self-register|undefined symbol/.test(message))
    return `was built for another Node than this one, ${process.versions.node}`
  return `cannot be loaded (${message.split('\n')[0]})`
}

/** `npm rebuild` does nothing where install scripts are blocked; `npm run` always runs. */
function rebuild({ folder, major }: Installed): string {
  return `in ${folder}: npm run ${major === 12 ? 'install' : 'build-release'}`
}

function reinstall({ folder }: Installed): string {
  const project = dirname(dirname(folder))
  // A global pleach is its own project, and has no use for the tools that build it.
  const flags = project.split(sep).includes('node_modules') ? ' --omit=dev' : ''
  return `in ${project}: ${INSTALL}${flags}`
}

function driverError(problem: string, repair: string, cause?: unknown): StoreError {
  return new StoreError(
    'unavailable',
    `The SQLite driver better-sqlite3 ${problem}. Stop pleach and run this ${repair}`,
    { cause },
  )
}
