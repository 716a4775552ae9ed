import { causeOf, type WriteScope } from '../core/index.js'
import { addPost, type Message, type SeenTopic } from '../topics/index.js'

/** Posts a question or an answer. Triggers hear of it, but it is not routed to any agent. */
export async function say(scope: WriteScope, seen: SeenTopic, content: string): Promise<Message> {
  const { message } = await addPost(scope, seen, { content })
  scope.happened.push({
    kind: 'message',
    id: message.id,
    topic_id: message.topic_id,
    author: scope.actor.name,
    content,
    ...causeOf(scope),
  })
  return message
}
