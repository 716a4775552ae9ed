import { PleachError } from '../../../ports/index.js'
import { requireLevel } from '../../access/index.js'
import { counted, defineCommand, field, type Scope, step } from '../../core/index.js'
import { requireTopic, seeTopics } from '../../topics/index.js'
import { isFor, isOpen, OPEN_STATES, type Turn, turns } from '../queue/turns.js'
import { cancelTurn } from './endings.js'
import { isHiddenHold } from './hidden-holds.js'

export const cancelTurns = defineCommand({
  name: 'task_cancel',
  description:
    "Cancel an open turn: your own, or with write access any agent's. With admin access, also a private one that holds a topic, or with topic_id all of a topic's.",
  group: 'tasks',
  reach: 'unlisted',
  destructive: true,
  input: () => ({
    task_id: field.id("The turn's id").optional(),
    topic_id: field.id('Or every open turn of this topic').optional(),
  }),
  kind: 'write',
  async run({ task_id, topic_id }, scope) {
    if ((task_id === undefined) === (topic_id === undefined))
      throw new PleachError(
        'invalid',
        'task_cancel needs either task_id or topic_id, and not both.',
      )

    const seen = topic_id === undefined ? undefined : await requireTopic(scope, topic_id, 'admin')
    // The queued ones first, so that none of them is handed the slot on the way.
    const doomed = seen
      ? await turns.find(scope.tx, { index: 'topic', equal: [seen.topic.id, OPEN_STATES] })
      : [await requireCancellable(scope, task_id ?? 0)]
    for (const turn of doomed) await cancelTurn(scope, turn, `${scope.actor.name} cancelled it.`)

    const { actor } = scope
    const known = doomed.filter(
      (turn) => !seen || isFor(actor, turn) || isHiddenHold(actor, turn, seen),
    )
    return { success: true, cancelled: known.map(({ id }) => id) }
  },
  render: ({ cancelled }) => `Cancelled ${counted(cancelled.length, 'turn')}.`,
})

async function requireCancellable(scope: Scope, id: number): Promise<Turn> {
  const turn = await turns.getOne(scope.tx, id)
  const isOwn = turn?.agent_id === scope.actor.id
  const seen = turn && (await seeTopics(scope, [turn.topic_id])).get(turn.topic_id)
  const isKnown = seen && (isFor(scope.actor, turn) || isHiddenHold(scope.actor, turn, seen))
  if (!turn || !(isOwn || isKnown))
    throw new PleachError('not_found', `Turn ${id} does not exist, or you may not see it.`)
  if (seen && !isOwn) requireLevel(seen.level, 'write', seen.creative.id)
  if (isOpen(turn)) return turn
  throw new PleachError('conflict', `Turn ${id} is ${turn.state} already.`, {
    next: [step('See the open ones', 'task_list')],
  })
}
