import { createContext } from 'preact'
import { useContext } from 'preact/hooks'
import { allows } from '../../../../domain/access/index.js'
import type { Level } from '../../../../domain/core/index.js'
import type { Answer } from './calls.js'

export type Actor = Answer<'actor_list'>['actors'][number]

export interface Viewer extends Answer<'whoami'> {
  /** Those who are active, and so can be chosen. */
  readonly team: readonly Actor[]
  /** There are more than `team` holds, so a choice among them has to take a name. */
  readonly isTeamCut: boolean
  /** The deactivated, whose names stay on what they wrote. */
  readonly former: readonly Actor[]
}

export const ViewerContext = createContext<Viewer | undefined>(undefined)

export function useViewer(): Viewer {
  const viewer = useContext(ViewerContext)
  if (!viewer) throw new Error('Nobody is signed in.')
  return viewer
}

/** A host may have turned the module off, and its pages are then gone. */
export function useModule(name: 'scripts'): boolean {
  return !useViewer().without?.includes(name)
}

/** Whether the viewer has the level in the whole workspace. The server decides; this hides buttons. */
export function useMay(needed: Level): boolean {
  const { actor, scope } = useViewer()
  return scope === 'full' && (actor.operator || allows(actor.access, needed))
}

export function useMayOperate(): boolean {
  const { actor, scope } = useViewer()
  return scope === 'full' && actor.operator
}
