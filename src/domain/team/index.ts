export { ensureAgent, requireMayTrust } from './agents.js'
export { teamModule } from './module.js'
export { BROWSER_LIFE_MS } from './tokens/sign-in.js'
export type { TokenPayload } from './tokens/token-commands.js'
