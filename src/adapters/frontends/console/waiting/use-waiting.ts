import type { Answer } from '../api/calls.js'
import { type Live, useLive } from '../api/use-live.js'

/** The counts of what waits. The badge and the page share this one call. */
export function useWaiting(): Live<Answer<'attention_list'>> {
  return useLive('attention_list', { limit: 1 })
}
