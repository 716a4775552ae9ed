import type { Writer } from '../../../ports/index.js'

/**
 * Whether a transaction has one of the port's optional calls. A store that wraps another in a proxy
 * makes a new function for whatever name it is asked, and may know only the required ones.
 */
export function offers(tx: Partial<Writer>, name: 'prefetch' | 'insertLater'): boolean {
  const member = tx[name]
  return member !== undefined && member === tx[name]
}
