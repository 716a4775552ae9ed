import type { Failure } from './agent.js'

const RATE_LIMITED =
  /(status|error|http)\W{0,3}(429|402)\b|too many requests|rate.?limit|usage limit|quota|resource.exhausted|billing|credit balance/i
const SIGNED_OUT =
  /(status|error|http)\W{0,3}401\b|unauthori[sz]ed|authentication|AuthError|not (logged|signed) in|(log|sign) ?in again|api.?key/i

/** From a client's own report of why it gave up. What the model or a tool said is never read. */
export function kindOf(report: string): Failure['kind'] {
  if (RATE_LIMITED.test(report)) return 'rate-limited'
  return SIGNED_OUT.test(report) ? 'signed-out' : 'other'
}
