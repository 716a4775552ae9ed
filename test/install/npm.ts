import { execFile } from 'node:child_process'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'

const versionOf = (name) => JSON.parse(readFileSync(`node_modules/${name}/package.json`)).version

/** What a program prints. If it fails, the error has all that it printed. */
export async function run(command, args, options = {}) {
  const { stdout } = await promisify(execFile)(command, args, options).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`)
  })
  return stdout
}

/** Packs the checkout's SQLite driver as a prebuilt one, which an install takes and does not compile. */
export async function offerDriver(folder) {
  const { versions, platform, arch } = process
  const name = `better-sqlite3-v${versionOf('better-sqlite3')}-node-v${versions.modules}-${platform}-${arch}`
  await run('tar', ['-czf', join(folder, `${name}.tar.gz`), 'build/Release/better_sqlite3.node'], {
    cwd: 'node_modules/better-sqlite3',
  })
  return { npm_config_better_sqlite3_local_prebuilds: folder }
}

/** Makes an empty project in `cwd`, and installs `spec` with the checkout's versions of `tools`. */
export async function install(cwd, spec, tools, variables) {
  mkdirSync(cwd)
  const overrides = { 'better-sqlite3': versionOf('better-sqlite3') }
  writeFileSync(join(cwd, 'package.json'), JSON.stringify({ type: 'module', overrides }))

  const specs = [spec, ...tools.map((name) => `${name}@${versionOf(name)}`)]
  await run('npm', ['install', '--prefer-offline', '--no-audit', ...specs], {
    cwd,
    env: { ...process.env, ...variables },
  })
}
