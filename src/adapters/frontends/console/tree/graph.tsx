import { Waypoints } from 'lucide-preact'
import type { VNode } from 'preact'
import { useMemo } from 'preact/hooks'
import { useLive } from '../api/use-live.js'
import { Title } from '../parts/markdown.js'
import { Empty, Pending } from '../parts/states.js'
import { BOX, type Picture, picturesOf } from './graph-layout.js'
import { StateIcon } from './marks.js'
import { OpenLink } from './open-link.js'

/** What blocks what. */
export function Graph({ under, mayAdd }: { under: number | undefined; mayAdd: boolean }): VNode {
  const { answer, refusal } = useLive('creative_blockings', { under })
  const pictures = useMemo(() => picturesOf(answer?.creatives ?? []), [answer])
  if (!answer) return <Pending refusal={refusal} />
  if (pictures.length === 0) {
    return (
      <Empty icon={Waypoints} title="Nothing is blocked">
        <p>
          {mayAdd
            ? 'Open a task and add to its “Waits for” what has to be finished first.'
            : 'A task that waits for another shows here.'}
        </p>
      </Empty>
    )
  }

  return (
    <div class="scroller graph">
      <p class="muted">
        An arrow leads from a task to one that waits for it.
        {answer.truncated &&
          ` These are the first ${answer.creatives.length}; focus on a branch of the tree to see the others.`}
      </p>
      {pictures.map((picture) => (
        <Chain key={picture.boxes[0]?.row.id} {...picture} />
      ))}
    </div>
  )
}

function Chain({ width, height, boxes, arrows }: Picture): VNode {
  return (
    <div class="chain">
      <div style={{ width: `${width}px`, height: `${height}px` }}>
        <svg width={width} height={height} aria-hidden="true">
          {arrows.map((path) => (
            <path key={path} d={path} />
          ))}
        </svg>
        {boxes.map(({ row, x, y }) => (
          <OpenLink
            key={row.id}
            id={row.id}
            class={`box ${row.state}`}
            style={{
              left: `${x}px`,
              top: `${y}px`,
              width: `${BOX.width}px`,
              height: `${BOX.height}px`,
            }}
          >
            <StateIcon state={row.state} />
            <span class="lines">
              <span class="id">#{row.id}</span> <Title text={row.title} />
            </span>
            {row.open_blockers && (
              <span class="unseen">, waits for {row.open_blockers.join(', ')}</span>
            )}
          </OpenLink>
        ))}
      </div>
    </div>
  )
}
