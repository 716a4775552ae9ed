import { setMaxListeners } from 'node:events'
import { Rounds } from './rounds.js'
import type { Visitor } from './visitors.js'

interface Viewer {
  readonly rounds: Rounds
  readonly left: AbortController
  streams: number
}

/** Those who have live answers open. */
export class Viewers {
  private readonly byWorkspace = new WeakMap<Visitor['workspace'], Map<string, Viewer>>()

  /** The viewer's rounds, which last until the signals of all its streams have ended. */
  join(workspace: Visitor['workspace'], key: string, signal: AbortSignal): Rounds {
    signal.throwIfAborted()
    const viewers = this.byWorkspace.get(workspace) ?? new Map<string, Viewer>()
    const viewer = viewers.get(key) ?? newViewer(workspace)
    this.byWorkspace.set(workspace, viewers.set(key, viewer))

    viewer.streams++
    signal.addEventListener('abort', () => {
      if (--viewer.streams > 0) return
      viewers.delete(key)
      viewer.left.abort()
    })
    return viewer.rounds
  }
}

function newViewer(workspace: Visitor['workspace']): Viewer {
  const left = new AbortController()
  // Each call that is under way listens to it.
  setMaxListeners(0, left.signal)
  return { rounds: new Rounds(workspace, left.signal), left, streams: 0 }
}
