import { topicTeam } from './topic-team.js'

/** A workspace with three topics, and beside it a plain array of what they should hold. */
export async function modelledWorld() {
  const { owner, creative, topic, addTopic } = await topicTeam()
  const topics = [topic, creative, await addTopic({ name: 'Say "why" 😀' })]
  let all = []

  async function add({ place, kind, author, to, content }) {
    const args = { topic_id: topics[place], content }
    const { id } = ['notice', 'prompt'].includes(kind)
      ? await owner.call('insert_message', { ...args, kind })
      : await owner.as(author).call('message_post', { ...args, ...(kind === 'private' && { to }) })
    all.push({ id, topic: topics[place], kind, author, to, content, stay: 0, edits: 0 })
    return id
  }

  async function change(message, write) {
    const { id, author } = message
    if (write.op === 'edit') {
      await owner.as(author).call('message_edit', { id, content: write.content })
      if (write.content !== message.content) message.edits++
      message.content = write.content
      return
    }

    if (write.op === 'delete') {
      await owner.as(author).call('message_delete', { id })
      all = all.filter((other) => other !== message)
    } else if (write.op === 'split') {
      const args = { creative_id: creative, comment_ids: id }
      message.topic = (await owner.as(author).call('topic_create', args)).id
    } else {
      if (message.topic === topics[write.place]) return
      message.topic = topics[write.place]
      await owner.call('move_message', { id, topic_id: message.topic })
    }
    message.stay++
  }

  return {
    owner,
    topics,
    add,
    change,
    async apply(writes) {
      for (const write of writes) {
        const authored = all.filter(({ kind }) => kind === 'public' || kind === 'private')
        if (write.op === 'post') await add(write)
        else if (authored.length > 0) await change(authored[write.pick % authored.length], write)
      }
    },
    /** Newest first. */
    visible: (topicId, reader, withNotices) =>
      all.filter((one) => one.topic === topicId && maySee(one, reader, withNotices)).toReversed(),
  }
}

export function maySee({ kind, author, to }, reader, withNotices) {
  if (kind === 'private') return reader === author || reader === to
  return kind === 'public' || (kind === 'notice' && withNotices)
}
