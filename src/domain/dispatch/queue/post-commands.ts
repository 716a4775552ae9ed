import {
  causeOf,
  checkLimit,
  defineCommand,
  field,
  LIMITS,
  onceField,
  type WriteScope,
} from '../../core/index.js'
import {
  addPost,
  imagesField,
  loadRecipients,
  type Post,
  prefetchCounters,
  privateTo,
  type Recipients,
  readUpload,
  refuseEmpty,
  requireOpenTopic,
  textBesideImages,
  WITH_OWN_MENTIONS,
} from '../../topics/index.js'
import { currentTurns, refuseOwnTopic } from './current-turn.js'
import { prefetchListeners, route, type Routed } from './routing.js'

export interface Posted extends Routed, Recipients {
  readonly success: true
  readonly id: number
  readonly topic_id: number
}

const topicId = () => field.id("The topic. A Creative's id is the id of its Main topic")

export const createMessage = defineCommand({
  name: 'topic_message_create',
  description:
    'Post a public message in a topic, under your own name. It gives a turn to the agents that it ' +
    "@mentions, or else to the topic's pinned agent. Different topics run at once. It is refused " +
    'in the topic of your current turn: reply there with task_finish. Needs feedback access.',
  group: 'topics',
  grows: [WITH_OWN_MENTIONS],
  input: () => ({
    topic_id: topicId(),
    content: field.longText('The message, in Markdown'),
    once: onceField(),
  }),
  kind: 'write',
  run: (input, scope) => post(scope, input),
  render: renderPosted,
})

export const postMessage = defineCommand({
  name: 'message_post',
  description:
    'Post a message in a topic, in public or privately, with images if you like. Only its author and recipients see a private one.',
  group: 'topics',
  grows: [WITH_OWN_MENTIONS],
  reach: 'unlisted',
  input: () => ({
    topic_id: topicId(),
    content: textBesideImages()
      .default('')
      .describe('The message, in Markdown; it may be empty beside an image'),
    images: imagesField().optional(),
    uploads: field
      .idList('Or images that image_upload has taken, by upload_id', LIMITS.images, 0)
      .optional(),
    to: field
      .nameList('Makes it private to these actors: "ana,reviewer"', LIMITS.recipients)
      .optional(),
    reply_to: field.id('Or a private message, to whose parties this one goes').optional(),
    once: onceField(),
  }),
  kind: 'write',
  async run({ images = [], uploads = [], ...input }, scope) {
    refuseEmpty(input.content, [...images, ...uploads])
    checkLimit(LIMITS.images, 'This message', images.length + uploads.length)
    return post(scope, { ...input, uploads: images.map(readUpload), uploadIds: uploads })
  },
  render: renderPosted,
})

/** The one way in which a caller's message gets into a topic, and to the agents. */
async function post(
  scope: WriteScope,
  input: Post & { readonly topic_id: number },
): Promise<Posted> {
  prefetchCounters(scope.tx, input.topic_id, scope.actor.id)
  const seen = await requireOpenTopic(scope, input.topic_id)
  refuseOwnTopic(await currentTurns(scope), seen.topic.id)

  prefetchListeners(scope, seen)
  const posted = await addPost(scope, seen, input)
  const routed = await route(scope, {
    text: input.content,
    ...seen,
    ...posted,
    ...causeOf(scope),
  })

  const { message } = posted
  const recipientsOf = await loadRecipients(scope.tx, [message])
  return {
    success: true,
    id: message.id,
    topic_id: seen.topic.id,
    ...recipientsOf(message),
    ...routed,
  }
}

function renderPosted(posted: Posted): string {
  const { id, topic_id, dispatched } = posted
  const readers = posted.to ? `, ${privateTo(posted)}` : ''
  const turns = dispatched.map(({ agent, task_id }) => `${agent} has it as turn ${task_id}.`)
  return [`Posted message ${id} in topic ${topic_id}${readers}.`, ...turns].join(' ')
}
