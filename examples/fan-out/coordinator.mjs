// One turn of the coordinator: a topic for each part of the plan, then a summary of the replies.
import { text } from 'node:stream/consumers'
import { openWorkspace } from 'pleach'

const [, plan] = /Get Creative (\d+) done/.exec(await text(process.stdin))
const workspace = await openWorkspace({ store: process.env.PLEACH_STORE })
const { call } = workspace.as(process.env.PLEACH_AS)

async function handOut(part, index) {
  const worker = `worker-${index + 1}`
  const { id: topic_id } = await call('topic_create', {
    creative_id: part.id,
    primary_agent: worker,
  })
  const content = `Your part: ${part.description}`
  const { id } = await call('topic_message_create', { topic_id, content })

  const { newest_message_id } = await call('topic_wait', { topic_id, after_id: id, wait: 45 })
  if (newest_message_id === null) return `- ${worker} has not replied.`
  const { topics } = await call('topic_messages', { topic_ids: topic_id, limit: 1, format: 'json' })
  await call('creative_update_service', { id: part.id, progress: 1 })
  return `- ${worker}: ${topics[0].messages[0].content}`
}

const { creatives } = await call('creative_retrieval_service', { id: Number(plan), format: 'json' })
const replies = await Promise.all(creatives[0].children.map(handOut))
console.log(['The replies:', ...replies].join('\n'))
await workspace.close()
