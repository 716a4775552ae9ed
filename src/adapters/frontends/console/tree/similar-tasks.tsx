import type { VNode } from 'preact'
import { useEffect, useState } from 'preact/hooks'
import { useLive } from '../api/use-live.js'
import { Title } from '../parts/markdown.js'
import { linkTo } from '../route.js'
import { StateIcon } from './marks.js'

const PAUSE_MS = 250
const SHOWN = 3

/** The open tasks that are like a title being typed. Each opens in a new tab, so that the text stays. */
export function SimilarTasks({ title, except }: { title: string; except?: number }): VNode {
  const [text, setText] = useState('')
  useEffect(() => {
    const timer = setTimeout(() => setText(title.trim()), PAUSE_MS)
    return () => clearTimeout(timer)
  }, [title])

  const args = text === '' ? undefined : { text, limit: SHOWN }
  const { answer } = useLive('creative_similar', args, { keep: true })
  const found = answer?.creatives.filter(({ id }) => id !== except) ?? []
  return (
    <div class="similar" role="status">
      {found.length > 0 && (
        <>
          <small>Open tasks like this one</small>
          <ul>
            {found.map((task) => (
              <li key={task.id}>
                <a href={linkTo('tree', task.parent_id, { open: task.id })} target="_blank">
                  <StateIcon state={task.state} />
                  <span class="clipped">
                    <Title text={task.title} />
                  </span>
                  <span class="id">#{task.id}</span>
                </a>
              </li>
            ))}
          </ul>
          {answer?.has_more && <small>There are more.</small>}
        </>
      )}
    </div>
  )
}
