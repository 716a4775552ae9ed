import { vi } from 'vitest'
import { createClient } from '../../src/entry-points/client.js'
import { createHttpHandler } from '../../src/entry-points/http.js'
import { tokenFor } from './server.js'
import { testWorkspace } from './workspace.js'

/** The owner's client of a new workspace, with no socket between them. `sent` is its requests. */
export async function servedClient(options = {}) {
  const workspace = await testWorkspace(options.workspace)
  const handler = createHttpHandler({ workspace, ...options.handler })
  const token = await tokenFor(workspace)

  const sent = []
  async function fetch(url, init) {
    sent.push(new Request(url, init))
    return handler(sent.at(-1))
  }
  const connect = (own = {}) => createClient({ url: 'http://localhost', token, fetch, ...own })
  return { ...connect(), workspace, token, sent, fetch, connect }
}

/** Skips the client's pauses between tries, and gives the list of how long each would have been. */
export function hurryTimers() {
  const { setTimeout } = globalThis
  const pauses = []
  vi.spyOn(globalThis, 'setTimeout').mockImplementation((run, ms, ...rest) => {
    const isPause = /at pause .*resending/.test(new Error('Whose timer').stack)
    if (isPause) pauses.push(ms)
    return setTimeout(run, isPause ? 0 : ms, ...rest)
  })
  return pauses
}
