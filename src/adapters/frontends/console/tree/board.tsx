import type { VNode } from 'preact'
import { useMemo } from 'preact/hooks'
import type { Lane } from '../../../../domain/planning/index.js'
import { Title } from '../parts/markdown.js'
import { Paged } from '../parts/paged.js'
import { Marks, STATES } from './marks.js'
import { OpenLink } from './open-link.js'

const PAGE = 30

const LANES: readonly (readonly [Lane, whenEmpty: string, advice?: string])[] = [
  ['ready', 'Nothing is free to take.', 'Add a task, or finish what blocks one.'],
  ['active', 'Nobody has a task.', 'Assign one, or let an agent claim it.'],
  ['blocked', 'Nothing is blocked or on hold.'],
  ['done', 'What is completed shows here.'],
]

export function Board({ under, mayAdd }: { under: number | undefined; mayAdd: boolean }): VNode {
  return useMemo(
    () => (
      <div class="board" tabIndex={0} role="group" aria-label="Board">
        {LANES.map(([state, whenEmpty, advice]) => (
          <Column
            key={state}
            state={state}
            under={under}
            whenEmpty={mayAdd && advice ? `${whenEmpty} ${advice}` : whenEmpty}
          />
        ))}
      </div>
    ),
    [under, mayAdd],
  )
}

function Column({
  state,
  under,
  whenEmpty,
}: {
  state: Lane
  under: number | undefined
  whenEmpty: string
}): VNode {
  const { name, Icon, tone } = STATES[state]
  return (
    <section class="lane" aria-label={name}>
      <h2>
        <span class={`state ${tone}`}>
          <Icon size={17} />
        </span>{' '}
        {name}
      </h2>
      <div class="scroller">
        <Paged command="creative_lane" args={{ state, under, limit: PAGE }}>
          {({ creatives }, isFirst) =>
            creatives.length === 0 ? (
              isFirst && <p class="none">{whenEmpty}</p>
            ) : (
              <ul>
                {creatives.map((row) => (
                  <li key={row.id} class="task">
                    <OpenLink class="title" id={row.id}>
                      <Title text={row.title} />
                    </OpenLink>
                    <div class="facts">
                      <span class="id">#{row.id}</span>
                      <Marks row={row} />
                    </div>
                  </li>
                ))}
              </ul>
            )
          }
        </Paged>
      </div>
    </section>
  )
}
