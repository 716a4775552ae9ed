import type { WriteScope } from '../../core/index.js'
import { addMentions, address, dropMentions, messages, seeTopics } from '../../topics/index.js'
import { mentionedPeople } from './routing.js'

/** An edit wakes no agent, but tells the people whom it adds, and no longer those whom it drops. */
export async function followEdits(scope: WriteScope): Promise<void> {
  const { tx } = scope
  for (const edit of scope.happened) {
    if (edit.kind !== 'message_changed') continue
    const { id, before = '', content } = edit
    if (content === undefined || !(before + content).includes('@')) continue

    const [addressed] = await address(tx, await messages.get(tx, [id]))
    if (!addressed) continue
    const { message } = addressed
    const seen = (await seeTopics(scope, [message.topic_id])).get(message.topic_id)
    if (!seen) continue

    const were = await mentionedPeople(scope, { ...seen, ...addressed, text: before })
    const are = await mentionedPeople(scope, { ...seen, ...addressed, text: content })
    const added = are.filter((personId) => !were.includes(personId))
    const dropped = were.filter((personId) => !are.includes(personId))
    await dropMentions(tx, [id], [...added, ...dropped])
    await addMentions(tx, message, added)
  }
}
