export {
  type Client,
  type ClientOptions,
  createClient,
} from '../adapters/frontends/remote/client.js'
export { PleachError, type Refusal, type RefusalCode } from '../ports/refusal.js'
