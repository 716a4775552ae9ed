import { Archive, ArchiveRestore, ArrowLeft, Ellipsis, GitBranch, Pencil, Pin } from 'lucide-preact'
import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { allows } from '../../../../domain/access/index.js'
import { counted, LIMITS } from '../../../../domain/core/index.js'
import type { CreativeDetail } from '../../../../domain/planning/index.js'
import type { PageMessage, TopicPayload } from '../../../../domain/topics/index.js'
import { PleachError } from '../../../../ports/index.js'
import { change } from '../api/live.js'
import { useLive } from '../api/use-live.js'
import { Button } from '../parts/button.js'
import { openDialog } from '../parts/dialog.js'
import { Title } from '../parts/markdown.js'
import { PageHead } from '../parts/page-head.js'
import { Pending } from '../parts/states.js'
import { tell } from '../parts/toasts.js'
import { linkTo } from '../route.js'
import { Activity } from './activity.js'
import { archiveWithCare } from './archiving.js'
import { Composer } from './composer.js'
import { MessageList } from './message-list.js'
import { rightsIn, useIsPutAway } from './rights.js'
import { BranchDialog, PinDialog, RenameDialog } from './topic-dialogs.js'
import { TopicLinks } from './topic-links.js'

export function Conversation({
  id,
  messageId,
}: {
  id: number
  messageId: number | undefined
}): VNode {
  const listed = useLive('topic_list', { topic_ids: [id] })
  // The first answer says where the list opens.
  const unread = useLive('topic_unread', { topic_id: id, limit: 1 }, { fresh: true })
  const topic = listed.answer?.topics[0]
  const { answer: creative, refusal } = useLive(
    'creative_detail',
    topic && { id: topic.creative_id },
  )
  const isPutAway = useIsPutAway(creative)
  /** The messages that are ticked for a branch, while one is being made. */
  const [picked, setPicked] = useState<readonly PageMessage[] | undefined>(undefined)
  const [sentCount, setSentCount] = useState(0)
  /** A small screen shows the tools and the other topics only when asked. */
  const [showsTools, setShowsTools] = useState(false)
  if (!topic || !creative || !unread.answer) {
    const missing =
      listed.answer && !topic
        ? new PleachError('not_found', `Topic ${id} does not exist, or you may not read it.`)
        : undefined
    const failed = listed.answer ? (missing ?? refusal ?? unread.refusal) : listed.refusal
    return <Pending refusal={failed} />
  }

  const rights = rightsIn(topic, creative, isPutAway)
  const toggleBranching = (): void => {
    setPicked(picked ? undefined : [])
    setShowsTools(false)
  }
  return (
    <>
      <div class={showsTools ? 'topic-head open' : 'topic-head'}>
        <PageHead
          title={topic.main ? creative.title : topic.name}
          heading={
            <>
              <a href={linkTo('tree', creative.parent_id, { open: creative.id })}>
                <Title text={creative.title} />
              </a>
              {!topic.main && <bdi class="topic-name">{topic.name}</bdi>}
            </>
          }
          above={
            <a class="back" href={linkTo('topics')} aria-label="Topics">
              <ArrowLeft size={14} /> <span>Topics</span>
            </a>
          }
        >
          <Tools topic={topic} creative={creative} />
          {rights.mayBranch && (
            <Button
              icon={GitBranch}
              label="Branch"
              pressed={picked !== undefined}
              onClick={toggleBranching}
            />
          )}
        </PageHead>
        <Button
          icon={Ellipsis}
          look="quiet"
          label="Tools and other topics"
          pressed={showsTools}
          onClick={() => setShowsTools(!showsTools)}
        />
        <TopicLinks creative={creative} current={topic.id} />
      </div>
      <MessageList
        topic={topic}
        unread={unread.answer}
        soughtId={messageId}
        sentCount={sentCount}
        rights={rights}
        picked={picked}
        onPicked={setPicked}
      />
      <Activity topicId={topic.id} mayCancel={allows(creative.access, 'write')} />
      {picked ? (
        <div class="notice footer">
          <span>
            {picked.length > 0
              ? `${counted(picked.length, 'message')} ticked.`
              : 'Tick the messages that a new topic should start with.'}
            {picked.length > LIMITS.branch.max && ` A branch takes up to ${LIMITS.branch.max}.`}
          </span>
          <Button
            look="primary"
            disabled={picked.length === 0 || picked.length > LIMITS.branch.max}
            onClick={() => openDialog(<BranchDialog topic={topic} messages={picked} />)}
          >
            Start the branch
          </Button>
          <Button onClick={() => setPicked(undefined)}>Cancel</Button>
        </div>
      ) : rights.mayPost ? (
        <Composer topic={topic} onSent={() => setSentCount((count) => count + 1)} />
      ) : (
        <p class="notice footer">{rights.closedBecause}</p>
      )}
    </>
  )
}

function Tools({ topic, creative }: { topic: TopicPayload; creative: CreativeDetail }): VNode {
  const { id, archived, primary_agent } = topic
  const mayWrite = allows(creative.access, 'write')
  const isOrdinary = !topic.main && !topic.system
  const flip = async (): Promise<void> => {
    const { warnings } = await change('topic_update', { topic_id: id, archived: !archived })
    if (warnings) tell(warnings.join(' '))
  }
  const pinned = primary_agent && (
    <>
      <span class="unseen">Pinned: </span>
      <bdi class="clipped">{primary_agent.name}</bdi>
    </>
  )
  return (
    <>
      {mayWrite && !topic.system && !topic.agent_locked ? (
        <Button
          icon={Pin}
          onClick={() => openDialog(<PinDialog topic={topic} creative={creative} />)}
        >
          {pinned ?? 'Pin an agent'}
        </Button>
      ) : (
        pinned && (
          <span class="pinned">
            <Pin size={16} /> {pinned}
          </span>
        )
      )}
      {isOrdinary && creative.access === 'admin' && (
        <Button
          icon={Pencil}
          label="Rename"
          onClick={() => openDialog(<RenameDialog topic={topic} />)}
        />
      )}
      {isOrdinary && mayWrite && (
        <Button
          icon={archived ? ArchiveRestore : Archive}
          label={archived ? 'Bring back' : 'Archive'}
          onClick={() => (archived ? flip() : archiveWithCare({ topic_id: id }, flip))}
        />
      )}
    </>
  )
}
