import { type Host, runTerminal } from '../adapters/frontends/cli/index.js'
import { clientsOfShell } from '../adapters/frontends/clients/signs.js'
import { openRemote } from '../adapters/frontends/remote/workspace.js'
import { COMMANDS, typedCall } from '../domain/workspace/index.js'
import { clientOfEarlierSettings, withTodaysHook } from './earlier-settings.js'
import { requireOwnName } from './own-name.js'
import { openAs, openAsAgent, topOf } from './program-workspace.js'
import { login, remoteOf } from './remote-workspace.js'
import { withStartHint } from './start-hint.js'
import { setUntilExit } from './v8-flags.js'
import { isUnderWorker, targetOfClient } from './who-acts.js'

const argv = process.argv.slice(2)

const host: Host = {
  commands: COMMANDS,
  isAgentShell: () => clientsOfShell().length > 0,
  open(target) {
    requireOwnName(target)
    const remote = remoteOf(target)
    return remote ? openRemote(remote, target.as) : openAs(target)
  },

  async serveMcp(given, flags) {
    const client = flags.client ?? clientOfEarlierSettings(argv)
    const target = client ? targetOfClient(given) : given
    const { serveStdio } = await import('../adapters/frontends/mcp/stdio.js')
    const remote = remoteOf(target)
    const top = topOf(target)
    if (remote)
      return serveStdio(
        withStartHint(openRemote(remote, target.as), top),
        flags,
        async () => undefined,
      )

    const workspace = client
      ? openAs(target, { client })
      : openAsAgent(target, target.as ?? 'agent')
    // Whoever started the server could open the store as its owner anyway.
    const approver = {
      call: typedCall<never>(async (name, args) => (await workspace.asOwner()).call(name, args)),
    }
    // Under a worker no person sits at the client, so whatever answered would not be the owner.
    const isAttended = !isUnderWorker()
    const caller = withStartHint(workspace, top)
    await serveStdio(caller, { ...flags, ...(isAttended && { approver }) }, async () => {
      // Left alone, V8 gives a busy server's short-lived garbage 32 MB, to no gain in speed.
      setUntilExit('semi-space-growth-factor', 1, 2)

      // So that the agent can be shared with at once. A fault shows as a tool's refusal later.
      const mayCreate = target.store !== undefined && !flags.readOnly
      if (mayCreate || workspace.hasStore()) await workspace.open()
    })
    await workspace.close()
  },

  topOf,
  historyAt: async (folder) =>
    (await import('../adapters/services/git/history.js')).historyAt(folder),

  login,
  serve: async (target, request) => (await import('./serve.js')).serve(target, request),
  openConsole: async (target, request) =>
    (await import('./open-console.js')).openConsole(target, request),
  work: async (target, request) => (await import('./worker.js')).runWorker(target, request),
  workPlan: async (target, request) => (await import('./plan.js')).runPlan(target, request),
  connect: async (target, request) => (await import('./connect.js')).connect(target, request),
  briefForHook: async (target, client) => (await import('./hook.js')).briefForHook(target, client),
}

// If the process runs out of work before the command has finished, that is a failure.
process.once('beforeExit', () => (process.exitCode ??= 1))
void runTerminal(withTodaysHook(argv), host).then((code) => (process.exitCode = code))
