export type { Approver } from './approval.js'
export { mcpServerFactory } from './factory.js'
export type { McpOptions } from './options.js'
export { createMcpServer } from './sdk-1-server.js'
