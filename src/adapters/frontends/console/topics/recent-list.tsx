import type { VNode } from 'preact'
import type { Answer } from '../api/calls.js'
import { type Live, useLive } from '../api/use-live.js'
import { Count, When } from '../parts/labels.js'
import { Title } from '../parts/markdown.js'
import { Pending } from '../parts/states.js'
import { linkTo } from '../route.js'

export function useRecentTopics(): Live<Answer<'topic_recent'>> {
  return useLive('topic_recent', { limit: 100 })
}

export function RecentList({ current }: { current: number | undefined }): VNode {
  const { answer, refusal } = useRecentTopics()
  if (!answer) return <Pending refusal={refusal} />
  if (answer.topics.length === 0)
    return (
      <p class="none">
        Nobody has said anything yet. Every task has a topic: open one in{' '}
        <a href={linkTo('tree')}>the tree</a>.
      </p>
    )

  return (
    <>
      <ul>
        {answer.topics.map((topic) => (
          <li key={topic.id}>
            <a
              class={topic.unread_count > 0 ? 'entry unread' : 'entry'}
              href={linkTo('topics', topic.id)}
              aria-current={topic.id === current ? 'page' : undefined}
            >
              <span class="clipped">
                <Title text={topic.creative} />
              </span>
              <Count count={topic.unread_count} of="unread" />
              <small class="clipped">
                <bdi>{topic.name}</bdi> · <When time={topic.last_message_at} />
              </small>
            </a>
          </li>
        ))}
      </ul>
      {answer.truncated && (
        <p class="none">Older topics are with their tasks, and search finds them.</p>
      )}
    </>
  )
}
