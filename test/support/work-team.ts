import { treeWorkspace } from './creative-calls.js'
import { fakeClock } from './workspace.js'

export const HOUR = 60 * 60 * 1000

/** An owner and two agents, on a clock that the test moves. */
export async function workTeam(agent = {}) {
  const clock = fakeClock()
  const w = await treeWorkspace({ clock })
  return { w, clock, ada: await w.agent('ada', agent), bo: await w.agent('bo', agent) }
}

export const readyIds = async (who, args = {}) =>
  (await who.call('creative_ready', args)).creatives.map(({ id }) => id)

export const claimNext = async (who, args = {}) =>
  (await who.call('creative_ready', { ...args, claim: true })).claimed?.id

export const remove = (who, id: number) => who.batch({ action: 'delete', id })
export const undelete = (who, id: number) => who.call('creative_undelete', { id })
