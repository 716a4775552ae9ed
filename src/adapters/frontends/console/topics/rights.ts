import { allows } from '../../../../domain/access/index.js'
import type { CreativeDetail } from '../../../../domain/planning/index.js'
import type { TopicPayload } from '../../../../domain/topics/index.js'
import { useLive } from '../api/use-live.js'

/** What to offer the viewer in a topic. The server decides; this hides buttons. */
export interface Rights {
  /** And edit their own messages. */
  readonly mayPost: boolean
  readonly mayBranch: boolean
  readonly mayDeleteOwn: boolean
  readonly mayDeleteAny: boolean
  /** Why they may not post. */
  readonly closedBecause?: string
}

export function rightsIn(
  topic: TopicPayload,
  creative: CreativeDetail,
  isPutAway: boolean,
): Rights {
  const hasVoice = allows(creative.access, 'feedback')
  const closedBecause = whyClosed(topic, creative, isPutAway)
  return {
    mayPost: closedBecause === undefined,
    mayBranch: hasVoice && !topic.system && !isPutAway && topic.message_count !== 0,
    mayDeleteOwn: hasVoice,
    mayDeleteAny: creative.access === 'admin',
    closedBecause,
  }
}

function whyClosed(
  topic: TopicPayload,
  creative: CreativeDetail,
  isPutAway: boolean,
): string | undefined {
  if (topic.system) return 'This topic holds only notices.'
  if (!allows(creative.access, 'feedback')) return 'You may read this topic, but not post in it.'
  if (isPutAway) return 'This task, or one above it, is archived. Unarchive it to post here.'
  if (!topic.archived) return undefined

  const wayOut = allows(creative.access, 'write') ? ' Bring it back to post in it.' : ''
  return `This topic is archived.${wayOut}`
}

/** Whether it, or a Creative above it, is archived. Nothing else closes a Main topic. */
export function useIsPutAway(creative: CreativeDetail | undefined): boolean {
  const hasVoice = creative !== undefined && allows(creative.access, 'feedback')
  const { refusal } = useLive('topic_recipients', hasVoice ? { topic_id: creative.id } : undefined)
  return refusal?.code === 'conflict'
}
