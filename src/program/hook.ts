import { existsSync } from 'node:fs'
import type { ClientName, Target } from '../adapters/frontends/cli/host.js'
import { isRunByAnother, readHookInput } from '../adapters/frontends/clients/hook-input.js'
import { CLIENTS } from '../adapters/frontends/clients/index.js'
import { openRemote } from '../adapters/frontends/remote/workspace.js'
import { callTool, DAILY_GROUP, replyText } from '../domain/workspace/index.js'
import { openAs, topOf } from './program-workspace.js'
import { remoteOf } from './remote-workspace.js'
import { withStartHint } from './start-hint.js'
import { targetOfClient } from './who-acts.js'

/**
 * Every connection can make the calls that suit the short list. Codex cuts a hook's output at
 * 10,000 bytes, which a brief in Japanese can reach.
 */
const HOOK_TERMS = { tools: [DAILY_GROUP], ceiling: { chars: 9000, bytes: 9000 } }

/** Nothing for a client that only borrows the hook: its own one briefs it, under its own name. */
export async function briefForHook(given: Target, client: ClientName): Promise<string> {
  const input = await readHookInput(client)
  if (isRunByAnother(client, input)) return ''

  // Claude Code runs a later hook wherever its shell has gone.
  const home = client === 'claude' && input && process.env.CLAUDE_PROJECT_DIR
  if (home && existsSync(home)) process.chdir(home)

  const target = targetOfClient(given)
  const remote = remoteOf(target)
  const workspace = remote ? openRemote(remote) : openAs(target, { client, input })
  const caller = withStartHint(workspace, topOf(target))
  const brief = replyText(
    await callTool(caller, 'brief', {}, HOOK_TERMS).finally(() => workspace.close()),
  )
  const { wrapBrief } = CLIENTS[client]
  return wrapBrief ? JSON.stringify(wrapBrief(brief)) : brief
}
