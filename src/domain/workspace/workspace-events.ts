import { PleachError, StoreError } from '../../ports/index.js'
import type { WorkspaceEvent } from '../core/index.js'
import { type EventsOptions, followEvents } from './follow-events.js'
import type { Parts } from './parts.js'
import type { Workspace } from './workspace.js'

/** It sits out a store that is out of reach, and ends when the workspace is closed. */
export function eventsOf(
  { services, waiting }: Parts,
  call: Workspace['call'],
  options: EventsOptions | undefined,
): AsyncGenerator<WorkspaceEvent, void> {
  return followEvents(
    {
      list: (args, signal) => call('event_list', args, { signal }),
      isPassing(error) {
        const cause = error instanceof PleachError ? error.cause : undefined
        const isOutage = cause instanceof StoreError && cause.kind === 'unavailable'
        if (isOutage) services.onFault?.(error)
        return isOutage
      },
      pause: (ms, signal) => services.clock.sleep(ms, signal),
      isClosed: () => waiting.isEnded,
    },
    options,
  )
}
