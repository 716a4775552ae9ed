import { topicTeam } from './topic-team.js'

/** A topic team with a second agent, `ada`, and shorthands for the calls about turns. */
export async function dispatchTeam() {
  const team = await topicTeam()
  const { owner, bot, topic } = team
  const addAgent = async (name, args = {}) => {
    await owner.call('actor_add', { name, kind: 'agent', ...args })
    return owner.as(name)
  }
  const send = (content, args = {}, by = owner, options = {}) =>
    by.call('message_post', { topic_id: topic, content, ...args }, options)

  return {
    ...team,
    ada: await addAgent('ada'),
    addAgent,
    send,
    woken: async (content, args = {}, by = owner) =>
      (await send(content, args, by)).dispatched.map(({ agent }) => agent),
    pin: (primary_agent) => owner.call('topic_update', { topic_id: topic, primary_agent }),
    take: (by = bot, args = {}) => by.call('task_next', args),
    finish: ({ task_id }, outcome = {}, by = bot) =>
      by.call('task_finish', { task_id, ...outcome }),
    list: async (args = {}, by = owner) => (await by.call('task_list', args)).tasks,
    notices: async (args = {}, by = owner) =>
      (await team.page({ include_system: true, limit: 200, ...args }, by)).messages
        .filter(({ author }) => author === null)
        .map(({ content }) => content),
  }
}

export const contents = (messages) => messages.map(({ content }) => content)
