export {
  type Client,
  type ClientOptions,
  createClient,
} from '../adapters/frontends/remote/client.js'
export type { WorkspaceEvent } from '../domain/core/index.js'
export { PleachError, type Refusal, type RefusalCode } from '../ports/refusal.js'
