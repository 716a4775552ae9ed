import type { McpServerFactory } from '@modelcontextprotocol/server'
import type { Caller } from '../../../domain/workspace/index.js'
import { OpenQuestions } from './open-questions.js'
import { checkOptions, type McpOptions } from './options.js'

/**
 * The workspace for `serveStdio` or `createMcpHandler` of `@modelcontextprotocol/server`, which serve
 * MCP 2026-07-28 and the revisions before it. It acts as whoever the workspace does, so hand it
 * `workspace.as(agent)`. The factory remembers what its `approver` was asked, so keep it between requests.
 */
export function mcpServerFactory(workspace: Caller, options: McpOptions = {}): McpServerFactory {
  checkOptions('mcpServerFactory', workspace, options)
  const questions = new OpenQuestions(options.approver?.timeoutMs)

  return async ({ era, requestInfo }) => {
    // Only now, so that a host of `createMcpServer` loads one SDK.
    const { serverFor } = await import('./server.js')
    const stateless = options.stateless ?? requestInfo !== undefined
    return serverFor(workspace, { ...options, stateless }, { era, questions })
  }
}
