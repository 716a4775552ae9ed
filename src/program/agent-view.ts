import type { Workspace } from '../domain/workspace/index.js'
import { PleachError } from '../ports/index.js'

/** The workspace as the named agent, which is created with write access if it is new. */
export async function asAgent(workspace: Workspace, name: string): Promise<Workspace> {
  const view = workspace.as(name)
  const { actor } = await view.call('whoami').catch(async (error: unknown) => {
    if (!hasCode(error, 'unauthenticated')) throw error
    await workspace.call('actor_add', { name, kind: 'agent' }).catch((clash: unknown) => {
      // Another server of the same agent was quicker.
      if (!hasCode(clash, 'conflict')) throw clash
    })
    return view.call('whoami')
  })

  if (actor.kind === 'agent') return workspace.as(actor.id)
  throw new PleachError(
    'forbidden',
    `${actor.name} is a person, and this acts as an agent. Start it with another --as name.`,
  )
}

function hasCode(error: unknown, code: PleachError['code']): boolean {
  return error instanceof PleachError && error.code === code
}
