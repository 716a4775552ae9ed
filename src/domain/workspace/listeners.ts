import type { FaultListener } from '../core/index.js'

/** A host's listener, made safe to call: it is not awaited, and its failure fails nothing else. */
export function shielded<Event>(
  listener: (event: Event) => void | Promise<void>,
  onFailure: FaultListener,
): (event: Event) => void {
  const tell = async (event: Event) => listener(event)
  return (event) => void tell(event).catch(onFailure)
}
