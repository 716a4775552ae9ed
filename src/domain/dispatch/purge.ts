import { asRows, type Erasure, type WriteScope } from '../core/index.js'
import { cronJobs } from './cron/cron-jobs.js'
import { dropTriggers, loops } from './drop-triggers/drop-triggers.js'
import { turns } from './queue/turns.js'

export async function purgeDispatch(
  { tx }: WriteScope,
  { creativeIds, topicIds }: Erasure,
): Promise<void> {
  await dropTriggers.delete(tx, asRows(creativeIds))
  await loops.delete(tx, await loops.find(tx, { index: 'trigger', equal: [[...creativeIds]] }))
  await loops.delete(tx, asRows(topicIds))

  const inTopics = { index: 'topic', equal: [[...topicIds]] } as const
  await turns.delete(tx, await turns.find(tx, inTopics))
  await cronJobs.delete(tx, await cronJobs.find(tx, inTopics))
}
