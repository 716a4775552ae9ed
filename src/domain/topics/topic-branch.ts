import { counted, defineCommand, field, LIMITS, onceField, shorten } from '../core/index.js'
import { loadContents } from './contents.js'
import { loadImages } from './images.js'
import { addMessages } from './message-writes.js'
import { PRIVATE, requireMessages } from './messages.js'
import { topicLine, topicPayload } from './payload.js'
import { refuseArchivedCreative } from './posting.js'
import { freeName, newTopic, refuseTakenName, requireTopic, topics } from './topics.js'

export const branchTopic = defineCommand({
  name: 'topic_branch',
  description:
    'Start a topic with copies of chosen messages, leaving the originals in place. ' +
    'Use it to go on from what matters when a topic has grown too long. Private ones stay private. Needs feedback access.',
  group: 'topics',
  input: () => ({
    source_topic_id: field.id('The topic to copy from'),
    comment_ids: field.idList('Its messages to copy: "991,994", up to 100', LIMITS.branch),
    name: field.line('"branch:" and the name of the source, unless given').optional(),
    once: onceField(),
  }),
  kind: 'write',
  async run({ source_topic_id, comment_ids, name }, scope) {
    const { tx, now } = scope
    const { topic: source, creative } = await requireTopic(scope, source_topic_id, 'feedback')
    await refuseArchivedCreative(scope, creative)
    if (name !== undefined) await refuseTakenName(tx, creative.id, name)
    const originals = await requireMessages(scope, comment_ids, {
      name: `in topic ${source.id}`,
      holds: (rows) => rows.filter((message) => message.topic_id === source.id),
    })

    const chosen =
      name ?? (await freeName(tx, creative.id, 1, (number) => branchName(source.name, number)))
    const topic = await topics.insertOne(tx, {
      ...newTopic(creative.id, chosen, now),
      named_by: name === undefined ? source.named_by : scope.actor.id,
      source_topic_id: source.id,
    })
    const contentOf = await loadContents(
      tx,
      originals.map(({ message }) => message),
    )
    const imagesOf = await loadImages(tx, comment_ids)
    await addMessages(
      tx,
      originals.map(({ message, audiences }) => ({
        topic_id: topic.id,
        author_id: message.author_id,
        content: contentOf(message),
        images: imagesOf(message.id),
        created_at: message.created_at,
        audiences,
      })),
    )

    const hidden = originals.filter(({ message }) => message.kind === PRIVATE).length
    return {
      success: true,
      ...(await topicPayload(scope, topic)),
      copied_count: originals.length,
      ...(hidden > 0 && { warnings: [privateCopies(hidden)] }),
    }
  },
  render: (topic) => `Created topic ${topicLine(topic)}`,
})

function privateCopies(count: number): string {
  return `The branch has ${counted(count, 'private message')}. A copy is private to the same parties: nobody else sees it there, and no agent gets it in a public turn.`
}

function branchName(sourceName: string, number: number): string {
  const suffix = number === 1 ? '' : ` ${number}`
  return shorten(`branch:${sourceName}`, LIMITS.name.max - suffix.length) + suffix
}
