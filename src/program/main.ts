import { type Host, runTerminal } from '../adapters/frontends/cli/index.js'
import { openRemote } from '../adapters/frontends/remote/workspace.js'
import { COMMANDS, typedCall } from '../domain/workspace/index.js'
import { openAs, openAsAgent, openForClient } from './program-workspace.js'
import { login, remoteOf } from './remote-workspace.js'
import { setUntilExit } from './v8-flags.js'

const host: Host = {
  commands: COMMANDS,
  open(target) {
    const remote = remoteOf(target)
    return remote ? openRemote(remote, target.as) : openAs(target)
  },

  async serveMcp(target, flags) {
    const { serveStdio } = await import('../adapters/frontends/mcp/stdio.js')
    const remote = remoteOf(target)
    if (remote) return serveStdio(openRemote(remote, target.as), flags, async () => undefined)

    const workspace = flags.client
      ? openForClient(target, flags.client)
      : openAsAgent(target, target.as ?? 'agent')
    // Whoever started the server could open the store as its owner anyway.
    const approver = {
      call: typedCall<never>(async (name, args) => (await workspace.asOwner()).call(name, args)),
    }
    await serveStdio(workspace, { ...flags, approver }, async () => {
      // Left alone, V8 gives a busy server's short-lived garbage 32 MB, to no gain in speed.
      setUntilExit('semi-space-growth-factor', 1, 2)

      // So that the agent can be shared with at once. A fault shows as a tool's refusal later.
      const mayCreate = target.store !== undefined && !flags.readOnly
      if (mayCreate || workspace.hasStore()) await workspace.open()
    })
    await workspace.close()
  },

  login,
  serve: async (target, request) => (await import('./serve.js')).serve(target, request),
  openConsole: async (target, request) =>
    (await import('./open-console.js')).openConsole(target, request),
  work: async (target, request) => (await import('./worker.js')).runWorker(target, request),
  connect: async (target, request) => (await import('./connect.js')).connect(target, request),
  briefForHook: async (target, client) =>
    (await import('./connect.js')).briefForHook(target, client),
}

// If the process runs out of work before the command has finished, that is a failure.
process.once('beforeExit', () => (process.exitCode ??= 1))
void runTerminal(process.argv.slice(2), host).then((code) => (process.exitCode = code))
