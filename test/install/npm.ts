import { execFile } from 'node:child_process'
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'

export const versionOf = (name, project = '.') =>
  JSON.parse(readFileSync(join(project, 'node_modules', name, 'package.json'))).version

/** What a program prints. If it fails, the error has all that it printed. */
export async function run(command, args, options = {}) {
  const { stdout } = await promisify(execFile)(command, args, options).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`)
  })
  return stdout
}

const ADDON = 'build/Release/better_sqlite3.node'

/**
 * Packs `addon` as the prebuilt binary for `node` of the checkout's SQLite driver. An install with
 * the variables that this returns takes it, and does not compile one.
 */
export async function offerDriver(folder, node, addon = `node_modules/better-sqlite3/${ADDON}`) {
  const name = `better-sqlite3-v${versionOf('better-sqlite3')}-node-v${node.abi}-${process.platform}-${process.arch}`
  cpSync(addon, join(folder, ADDON))
  await run('tar', ['-czf', `${name}.tar.gz`, ADDON], { cwd: folder })
  return { npm_config_better_sqlite3_local_prebuilds: folder }
}

/** Makes an empty project in `cwd`, and runs `npm install` there. */
export async function install(cwd, args, env) {
  mkdirSync(cwd, { recursive: true })
  writeFileSync(join(cwd, 'package.json'), JSON.stringify({ type: 'module' }))
  await run('npm', ['install', '--prefer-offline', '--no-audit', ...args], { cwd, env })
}
