import * as z from 'zod'
import { PleachError } from '../../../ports/index.js'
import { counted, defineCommand, field } from '../../core/index.js'
import { requirePin } from '../../topics/index.js'
import { requireCreative } from '../../tree/index.js'
import { dropTriggers, endLoop, loops } from './drop-triggers.js'

export const setDropTrigger = defineCommand({
  name: 'trigger_set',
  description:
    'Make a Creative a Drop Trigger. Whatever is then created or moved directly under it gets a topic ' +
    'pinned to the agent, which is prompted until that is done, it gives up, or the rounds run out.',
  group: 'tasks',
  reach: 'unlisted',
  destructive: true,
  input: () => ({
    creative_id: field.id('Where things are dropped'),
    agent: field.actorRef('The agent, by id, email or name. It needs feedback access'),
    prompt: field.longText('What to tell it in each round').optional(),
    max_rounds: z.int().min(1).max(100).default(10).describe('How often to ask at most'),
  }),
  kind: 'write',
  async run({ creative_id, agent, prompt = '', max_rounds }, scope) {
    const { tx, actor } = scope
    const creative = await requireCreative(scope, creative_id, 'write')
    const agent_id = await requirePin(scope, agent, creative)
    if (agent_id === 0)
      throw new PleachError(
        'invalid',
        'A Drop Trigger needs an agent. To remove one, call trigger_clear.',
      )

    await dropTriggers.delete(tx, [creative])
    await dropTriggers.insert(tx, [
      { id: creative.id, agent_id, prompt, max_rounds, created_by: actor.id },
    ])
    return { success: true, creative_id: creative.id, agent, max_rounds }
  },
  render: ({ creative_id, agent, max_rounds }) =>
    `What is put under Creative ${creative_id} now goes to ${agent}, for up to ${counted(max_rounds, 'round')}.`,
})

export const clearDropTrigger = defineCommand({
  name: 'trigger_clear',
  description:
    'Remove the Drop Trigger of a Creative, and end its loops. A turn that was already asked for still runs.',
  group: 'tasks',
  reach: 'unlisted',
  destructive: true,
  input: () => ({ creative_id: field.id('The Creative') }),
  kind: 'write',
  async run({ creative_id }, scope) {
    const { tx } = scope
    const creative = await requireCreative(scope, creative_id, 'write')
    if (!(await dropTriggers.getOne(tx, creative.id)))
      throw new PleachError('not_found', `Creative ${creative.id} has no Drop Trigger.`)

    for (const loop of await loops.find(tx, { index: 'trigger', equal: [creative.id] }))
      await endLoop(scope, loop, 'the Drop Trigger was cleared')
    await dropTriggers.delete(tx, [creative])
    return { success: true, creative_id: creative.id }
  },
  render: ({ creative_id }) => `Creative ${creative_id} is no longer a Drop Trigger.`,
})
