import { PleachError } from '../../ports/index.js'
import { actors, findActor } from '../access/index.js'
import { field, LIMITS, type OutsideScope, type WriteScope } from '../core/index.js'
import { notify } from '../topics/index.js'
import { parseSkill } from './parse-skill.js'
import { textOf } from './quarantine.js'

export const reasonField = () => field.line('For its drafter to read', LIMITS.reason).optional()

/** Leaves a notice for the one who drafted a skill, unless they decided it themselves. */
export async function tellDrafter(
  scope: WriteScope,
  drafterId: number,
  draft: string,
  outcome: string,
): Promise<void> {
  const drafter = await actors.getOne(scope.tx, drafterId)
  if (!drafter || drafter.id === scope.actor.id) return

  const notice = `${scope.actor.name} decided on your skill draft, ${draft}. ${outcome}`
  await notify(scope, [drafter], notice.trimEnd())
}

/** The same for a draft in quarantine, whose agent has to be found before the draft goes. */
export async function tellQuarantineDrafter(
  outside: OutsideScope,
  draft: { name: string; agentId: number | undefined },
  outcome: string,
): Promise<void> {
  const { name, agentId } = draft
  if (agentId === undefined) return
  await outside.write((scope) => tellDrafter(scope, agentId, name, outcome))
}

/** The quarantine holds one draft of a name. Tells the agent whose draft went, and warns the caller. */
export async function tellReplaced(
  outside: OutsideScope,
  name: string,
  agentId: number | undefined,
): Promise<string[]> {
  if (agentId === undefined) return []

  return outside.write(async (scope) => {
    const agent = await actors.getOne(scope.tx, agentId)
    if (!agent || agent.id === scope.actor.id) return []

    const notice = `${scope.actor.name} replaced your skill draft ${name} with their own. To propose yours again, give it another name.`
    await notify(scope, [agent], notice)
    return [`This replaced another agent's draft named ${name}. That agent has been told.`]
  })
}

/** Anyone can write to the quarantine, so a draft is never taken to be a person's. */
export async function draftingAgentOf(
  outside: OutsideScope,
  name: string,
): Promise<number | undefined> {
  const { skills, yaml } = outside.services
  let written: string | undefined
  try {
    const candidate = await skills.quarantine?.read(name)
    if (!candidate) return undefined
    const options = { folder: name, yaml: await yaml.reader() }
    written = parseSkill(textOf(candidate), options).metadata.drafted_by
  } catch (error) {
    // A draft that cannot be read can still be thrown away.
    if (!(error instanceof PleachError)) throw error
  }
  if (written === undefined) return undefined

  const reference = written
  const actor = await outside.read(({ tx }) => findActor(tx, reference))
  return actor?.kind === 'agent' ? actor.id : undefined
}
