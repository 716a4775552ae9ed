import { topicTeam } from './topic-team.js'
import { beads } from './tracker-files.js'
import { refusalOf } from './workspace.js'

const PNG = Buffer.from('89504e470d0a1a0a00ff80', 'hex').toString('base64')

/** A team whose store has a tree, topics and approvals. Each text of `doomed`, in the trash, says "zebra". */
export async function fullTeam(options = {}) {
  const team = await topicTeam(options)
  const { owner, editor, bot, creative, topic, addCreative, post } = team
  const update = (id, more) => owner.call('creative_update_service', { id, ...more })
  const talk = async (topic_id, word) => {
    await post(`${word} café 🌱\r\n\u2028`, { topic_id })
    await post(`${word} `.repeat(4000), { topic_id })
    await post(`${word} aside`, { topic_id, to: ['bot'] })
    await post(word, { topic_id, images: [{ filename: `${word}.png`, data: PNG }] })
    await editor.call('topic_mark_read', { topic_id })
  }

  await team.share('editor', 'admin')
  const child = await addCreative({ parent_id: creative, tags: ['ui'], progress: 1 })
  await addCreative({ description: undefined, origin_id: child })
  await update(child, { description: 'Renamed' })
  await talk(topic, 'hedge')
  const files = beads({ id: 'a', title: 'Imported' })
  await owner.call('tracker_import', { files, parent_id: 0 })
  await bot.call('creative_ready', { claim: true })

  const approved = async (operation) => {
    const parked = await refusalOf(bot.call('creative_batch_service', { operations: [operation] }))
    await owner.call('approval_approve', { id: parked.approval_id })
  }
  await approved({ action: 'update', id: child, description: 'Approved' })

  const doomed = await addCreative({ description: 'zebra', tags: ['zebra'], once: 'key' })
  await approved({ action: 'update', id: doomed, description: 'zebra again' })
  await team.share('editor', 'admin', doomed)
  await talk(await team.addTopic({ creative_id: doomed, name: 'zebra' }), 'zebra')
  const waiting = await addCreative({ blocked_by: [child, doomed] })
  await owner.call('creative_batch_service', { operations: [{ action: 'delete', id: doomed }] })
  return { ...team, child, doomed, waiting }
}

export async function backupOf(workspace) {
  let text = ''
  await workspace.backup(() => {
    text = ''
    return (piece) => void (text += piece)
  })
  return text
}
