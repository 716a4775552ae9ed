export { type BuiltInCommand, COMMANDS, type OptionalModule } from './catalog.js'
export type { Change } from './changes.js'
export type { Ambient } from './host-transactions.js'
export type { EventsOptions } from './follow-events.js'
export { shielded } from './listeners.js'
export { type AsyncContext, type Frame, MiddlewareChain } from './middleware/chain.js'
export { reportedRefusal, toRefusal } from './refusals.js'
export { startWorkspace } from './start.js'
export {
  type AnswerOf,
  type ArgsOf,
  type Caller,
  type Calls,
  type Transaction,
  type TransactionOptions,
  typedCall,
  type Workspace,
} from './workspace.js'
export type { Tool, ToolsOptions } from './tools/agent-tools.js'
export {
  checkGroups,
  describeTools,
  type ListedTool,
  listTools,
  type ToolOptions,
} from './tools/listing.js'
export type { Ceiling } from './tools/ceiling.js'
export { callTool, type ConnectionOptions } from './tools/connection.js'
export { DAILY_GROUP } from './tools/daily.js'
export type { StrictToolSchema, ToolSchema } from './tools/schemas.js'
export { replyText, toolReply } from './tools/reply.js'
export { LATER_COMMANDS } from './later-commands.js'
