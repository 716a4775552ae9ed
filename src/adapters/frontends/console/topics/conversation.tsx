import { Archive, ArchiveRestore, ArrowLeft, GitBranch, Pencil, Pin } from 'lucide-preact'
import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { allows } from '../../../../domain/access/index.js'
import { counted } from '../../../../domain/core/index.js'
import type { CreativeDetail } from '../../../../domain/planning/index.js'
import type { PageMessage, TopicPayload } from '../../../../domain/topics/index.js'
import { Refused } from '../api/calls.js'
import { change } from '../api/live.js'
import { useLive } from '../api/use-live.js'
import { Button } from '../parts/button.js'
import { openDialog } from '../parts/dialog.js'
import { Title } from '../parts/markdown.js'
import { PageHead } from '../parts/page-head.js'
import { Pending } from '../parts/states.js'
import { linkTo } from '../route.js'
import { Activity } from './activity.js'
import { archiveWithCare } from './archiving.js'
import { Composer } from './composer.js'
import { MessageList } from './message-list.js'
import { BranchDialog, PinDialog, RenameDialog } from './topic-dialogs.js'
import { TopicLinks } from './topic-links.js'

export function Conversation({
  id,
  messageId,
}: {
  id: number
  messageId: number | undefined
}): VNode {
  // The first answer says where the unread messages begin.
  const listed = useLive('topic_list', { topic_ids: [id] }, { fresh: true })
  const topic = listed.answer?.topics[0]
  const { answer: creative, refusal } = useLive(
    'creative_detail',
    topic && { id: topic.creative_id },
  )
  /** The messages that are ticked for a branch, while one is being made. */
  const [picked, setPicked] = useState<readonly PageMessage[] | undefined>(undefined)
  if (!topic || !creative) {
    const missing =
      listed.answer && !topic
        ? new Refused('not_found', `Topic ${id} does not exist, or you may not read it.`)
        : undefined
    return <Pending refusal={listed.refusal ?? refusal ?? missing} />
  }

  const mayPost = allows(creative.access, 'feedback')
  return (
    <>
      <PageHead
        title={topic.main ? creative.title : topic.name}
        heading={
          <a href={linkTo('tree', creative.parent_id, { open: creative.id })}>
            <Title text={creative.title} />
          </a>
        }
        above={
          <a class="back" href={linkTo('topics')}>
            <ArrowLeft size={14} /> Topics
          </a>
        }
      >
        <Tools topic={topic} creative={creative} />
        {mayPost && !topic.system && (
          <Button
            icon={GitBranch}
            label="Branch"
            pressed={picked !== undefined}
            onClick={() => setPicked(picked ? undefined : [])}
          />
        )}
      </PageHead>
      <TopicLinks creative={creative} current={topic.id} />
      <MessageList
        topic={topic}
        from={messageId}
        isAdmin={creative.access === 'admin'}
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
          </span>
          <Button
            look="primary"
            disabled={picked.length === 0}
            onClick={() => openDialog(<BranchDialog topic={topic} messages={picked} />)}
          >
            Start the branch
          </Button>
          <Button onClick={() => setPicked(undefined)}>Cancel</Button>
        </div>
      ) : mayPost && !topic.archived && !topic.system ? (
        <Composer topic={topic} />
      ) : (
        <p class="notice footer">
          {topic.system
            ? 'This topic holds only notices.'
            : topic.archived
              ? 'This topic is archived. Bring it back to post in it.'
              : 'You may read this topic, but not post in it.'}
        </p>
      )}
    </>
  )
}

function Tools({ topic, creative }: { topic: TopicPayload; creative: CreativeDetail }): VNode {
  const { id, archived, primary_agent } = topic
  const mayWrite = allows(creative.access, 'write')
  const isOrdinary = !topic.main && !topic.system
  const flip = () => change('topic_update', { topic_id: id, archived: !archived })
  return (
    <>
      {!topic.system && (mayWrite || primary_agent) && (
        <Button
          icon={Pin}
          disabled={!mayWrite || topic.agent_locked}
          onClick={() => openDialog(<PinDialog topic={topic} />)}
        >
          {primary_agent ? (
            <>
              <span class="unseen">Pinned: </span>
              <bdi>{primary_agent.name}</bdi>
            </>
          ) : (
            'Pin an agent'
          )}
        </Button>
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
