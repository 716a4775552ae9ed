import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'

export const VERSIONS = {
  '@anthropic-ai/claude-code': '2.1.358',
  '@openai/codex': '0.177.3',
  '@google/gemini-cli': '0.72.0',
  'opencode-ai': '1.19.5',
}

// Each puts a binary in place. The other install scripts compile what a headless client does not use.
const NEEDED_SCRIPTS = ['@anthropic-ai/claude-code/install.cjs', 'opencode-ai/postinstall.mjs']

const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'pleach-test-clients')

/** Installs the clients unless the cache has them, and gives the folder of their commands. */
export function installClients(isolate: string[]) {
  const folder = join(CACHE, Object.values(VERSIONS).join('_'))
  if (!existsSync(folder)) install(folder, isolate)
  return join(folder, 'node_modules', '.bin')
}

function install(folder: string, [unshare, ...flags]: string[]) {
  console.error(`Installing the clients in ${folder}`)
  mkdirSync(CACHE, { recursive: true })
  const draft = mkdtempSync(join(CACHE, 'installing-'))

  try {
    writeFileSync(join(draft, 'package.json'), JSON.stringify({ dependencies: VERSIONS }))
    execFileSync('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund', '--prefix=.'], {
      cwd: draft,
      stdio: 'inherit',
    })

    // A script may start its client, so it is kept apart as the client is.
    const env = { HOME: draft, PATH: `${dirname(process.execPath)}:/usr/bin:/bin` }
    for (const script of NEEDED_SCRIPTS) {
      const path = join(draft, 'node_modules', script)
      execFileSync(unshare, [...flags, process.execPath, path], { env, stdio: 'inherit' })
    }

    renameSync(draft, folder)
  } catch (error) {
    // Another run may have finished first.
    if (!existsSync(folder)) throw error
  } finally {
    rmSync(draft, { recursive: true, force: true })
  }
}
