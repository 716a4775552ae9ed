export type { Approver } from './elicitation.js'
export { createMcpServer, type McpOptions } from './server.js'
