/**
 * Runs in the page, before its own script. It adds `unanswered()`, which gives the requests that
 * were on their way at any time in the next two frames. The live stream is not one of them, nor is the
 * wait for more of a log.
 */
export function trackRequests() {
  // A test may replace these later.
  const fetch = window.fetch.bind(window)
  const requestAnimationFrame = window.requestAnimationFrame.bind(window)
  const setTimeout = window.setTimeout.bind(window)

  const open = new Map()
  const looks = new Set<string[]>()

  window.fetch = async (path: string, init) => {
    const waitsForLog = path.endsWith('attempt_log') && JSON.parse(init.body).wait > 0
    if (path.endsWith('events') || waitsForLog) return fetch(path, init)

    const writeKey = new Headers(init?.headers).get('Idempotency-Key')
    const key = writeKey ?? Symbol(path)
    const close = () => open.delete(key)
    open.set(key, path)
    for (const seen of looks) seen.push(path)

    try {
      const response = await fetch(path, init)
      response.clone().arrayBuffer().then(close, close)
      return response
    } catch (error) {
      // A write whose answer was lost is sent again, so it is still on its way.
      if (!writeKey) close()
      throw error
    }
  }

  // An effect runs after the frame that drew its component, and may make the next request.
  const afterFrame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))

  window.unanswered = async () => {
    const seen = [...open.values()]
    looks.add(seen)
    await afterFrame()
    await afterFrame()
    looks.delete(seen)
    return seen
  }
}
