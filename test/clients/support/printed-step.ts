import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { stringify } from 'smol-toml'
import { expect } from 'vitest'
import type { ClientName, ClientSandbox } from './sandbox.js'

type Step = { words: string; take(box: ClientSandbox, folder: string): Promise<void> | void }

// Each saves what the client's own dialog would, so that later runs need no flag.
const STEPS: Record<ClientName, Step> = {
  claude: {
    words: 'Start "claude" here and trust the folder.',
    take: (box, folder) =>
      addJson(join(box.home, '.claude.json'), {
        projects: { [folder]: { hasTrustDialogAccepted: true } },
      }),
  },
  codex: {
    words: 'Start "codex" here, trust the project, and allow the hook under /hooks.',
    async take(box, folder) {
      const add = (settings: object) =>
        appendFileSync(join(box.home, '.codex/config.toml'), `\n${stringify(settings)}\n`)

      add({ projects: { [folder]: { trust_level: 'trusted' } } })
      for (const { key, currentHash } of await codexHooks(box, folder)) {
        add({ hooks: { state: { [key]: { trusted_hash: currentHash } } } })
      }
    },
  },
  gemini: {
    words: 'Start "gemini" here and trust the folder. It asks again in each worktree outside it.',
    take: (box, folder) =>
      addJson(join(box.home, '.gemini/trustedFolders.json'), { [folder]: 'TRUST_FOLDER' }),
  },
  opencode: { words: 'Start "opencode" here.', take() {} },
}

/** Does what `connect` asked of the user, and fails if it printed another step. */
export async function takePrintedStep(
  box: ClientSandbox,
  client: ClientName,
  printed: string,
  folder = box.repo,
) {
  expect(printed).toContain(STEPS[client].words)
  await STEPS[client].take(box, folder)
}

function addJson(path: string, more: object) {
  const old = existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : {}
  writeFileSync(path, JSON.stringify({ ...old, ...more }))
}

/** The hooks that /hooks would show, from the server behind Codex's screens. */
async function codexHooks(box: ClientSandbox, folder: string) {
  const requests = [
    { id: 1, method: 'initialize', params: { clientInfo: { name: 'test', version: '1' } } },
    { method: 'initialized' },
    { id: 2, method: 'hooks/list', params: { cwds: [folder] } },
  ]
  const { child, ended } = box.start(['codex', 'app-server'], { cwd: folder, input: null })
  for (const request of requests) child.stdin.write(`${JSON.stringify(request)}\n`)

  for await (const line of createInterface(child.stdout)) {
    const { id, result } = JSON.parse(line)
    if (id !== 2) continue

    child.stdin.end()
    child.stdout.resume()
    await ended
    return result.data[0].hooks
  }
  throw new Error(`Codex listed no hooks: ${(await ended).stderr}`)
}
