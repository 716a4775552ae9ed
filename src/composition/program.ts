#!/usr/bin/env node
import { type Host, runTerminal, type Target } from '../adapters/cli/index.js'
import { COMMANDS } from '../domain/workspace/catalog.js'
import type { Workspace } from '../domain/workspace/workspace.js'
import { asAgent } from './agent-view.js'
import { defaultStorePath } from './default-store.js'
import { LazyWorkspace } from './lazy-workspace.js'

function lazily(
  target: Target,
  enter: (workspace: Workspace) => Promise<Workspace> | Workspace,
): LazyWorkspace {
  return new LazyWorkspace({
    store: target.store ?? defaultStorePath(process.cwd()),
    enter,
    onCreated: (path) => process.stderr.write(`Created a workspace in ${path}\n`),
  })
}

const host: Host = {
  commands: COMMANDS,
  open: (target) =>
    lazily(target, (workspace) => (target.as ? workspace.as(target.as) : workspace)),

  async serveMcp(target, options) {
    const workspace = lazily(target, (opened) => asAgent(opened, target.as ?? 'agent'))
    const { serveStdio } = await import('../adapters/mcp/stdio.js')
    await serveStdio(workspace, options, async () => {
      // So that the agent can be shared with at once. A fault shows as a tool's refusal later.
      const mayCreate = target.store !== undefined && !options.readOnly
      if (mayCreate || !workspace.missingPath()) await workspace.open()
    })
    await workspace.close()
  },
}

process.exitCode = await runTerminal(process.argv.slice(2), host)
