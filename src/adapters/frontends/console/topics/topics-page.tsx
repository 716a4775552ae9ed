import './topics.css'
import { MessagesSquare } from 'lucide-preact'
import type { VNode } from 'preact'
import { useViewer } from '../api/viewer.js'
import { PageHead } from '../parts/page-head.js'
import { Empty } from '../parts/states.js'
import { linkTo } from '../route.js'
import { Conversation } from './conversation.js'
import { RecentList } from './recent-list.js'

export function TopicsPage({
  id,
  messageId,
}: {
  id: number | undefined
  messageId: number | undefined
}): VNode {
  const { inbox_id } = useViewer()
  return (
    <div class={id ? 'split chosen' : 'split'}>
      <nav class="index" aria-label="Recent topics">
        {id ? <h2 class="index-head">Topics</h2> : <PageHead title="Topics" />}
        <div class="scroller">
          <RecentList current={id} />
        </div>
      </nav>
      <div class="view">
        {id ? (
          <Conversation key={id} id={id} messageId={messageId} />
        ) : (
          <Empty icon={MessagesSquare} title="Choose a topic">
            <p>Every task has one. Write @ and an agent's name in a message to give it a turn.</p>
            <a class="button" href={linkTo('topics', inbox_id)}>
              Open your inbox
            </a>
          </Empty>
        )}
      </div>
    </div>
  )
}
