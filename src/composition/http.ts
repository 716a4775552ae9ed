import { createDoor, type Door, type DoorOptions } from '../adapters/http/app.js'
import { answerMcpRequest } from '../adapters/mcp/http.js'

export type { Door, DoorOptions, LogEntry } from '../adapters/http/app.js'
export type { Authenticate, Visitor } from '../adapters/http/visitors.js'

/** The same from `src`, from `dist` and from the bundled program. */
const PAGE_FOLDER = new URL('../../dist/console/', import.meta.url)

/** A workspace as a `fetch` handler: MCP, the JSON API, the console, image URLs and health. */
export function createHttpHandler(options: DoorOptions): Door {
  const { onFault } = options
  return createDoor(
    options,
    (caller, request, body, readOnly) =>
      answerMcpRequest(caller, request, body, { readOnly, onFault }),
    PAGE_FOLDER,
  )
}
