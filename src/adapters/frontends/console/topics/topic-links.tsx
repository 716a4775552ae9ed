import { Archive, MessageSquare, Plus } from 'lucide-preact'
import type { VNode } from 'preact'
import { allows } from '../../../../domain/access/index.js'
import type { CreativeDetail } from '../../../../domain/planning/index.js'
import { Button } from '../parts/button.js'
import { openDialog } from '../parts/dialog.js'
import { Count } from '../parts/labels.js'
import { Paged } from '../parts/paged.js'
import { linkTo } from '../route.js'
import { NewTopicDialog } from './topic-dialogs.js'

/** All the topics of one Creative. */
export function TopicLinks({
  creative,
  current,
}: {
  creative: CreativeDetail
  current?: number
}): VNode {
  return (
    <div class="topic-links">
      <Paged
        command="topic_list"
        args={{ creative_id: creative.id, include_archived: true }}
        byHand
      >
        {({ topics, ...more }) => (
          <div class="chips">
            {topics
              .toSorted((a, b) => Number(a.archived) - Number(b.archived))
              .map(({ id, name, archived, unread_count = 0 }) => (
                <a
                  key={id}
                  class="chip"
                  href={linkTo('topics', id)}
                  aria-current={id === current ? 'page' : undefined}
                >
                  {archived ? <Archive size={14} /> : <MessageSquare size={14} />}
                  <bdi class="clipped">{name}</bdi>
                  {archived && <span class="unseen">, archived</span>}
                  <Count count={unread_count} of="unread" />
                </a>
              ))}
            {!('next' in more) && allows(creative.access, 'write') && !creative.in_archive && (
              <Button
                icon={Plus}
                look="quiet"
                onClick={() => openDialog(<NewTopicDialog creative={creative} />)}
              >
                New topic
              </Button>
            )}
          </div>
        )}
      </Paged>
    </div>
  )
}
