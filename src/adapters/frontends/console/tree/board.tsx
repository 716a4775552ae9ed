import { Eye, type LucideIcon } from 'lucide-preact'
import type { VNode } from 'preact'
import { useMemo } from 'preact/hooks'
import { formatNumber } from '../../../../domain/core/index.js'
import type { Counts } from '../../../../domain/planning/index.js'
import { useLive } from '../api/use-live.js'
import type { Tone } from '../parts/labels.js'
import { Title } from '../parts/markdown.js'
import { Paged } from '../parts/paged.js'
import { Marks, STATES } from './marks.js'
import { OpenLink } from './open-link.js'

const PAGE = 30

interface Heading {
  readonly lane: keyof Counts
  readonly name: string
  readonly Icon: LucideIcon
  readonly tone: Tone
  readonly whenEmpty: string
  readonly advice?: string
}

export const COLUMNS: readonly Heading[] = [
  {
    lane: 'ready',
    ...STATES.ready,
    whenEmpty: 'Nothing is free to take.',
    advice: 'Add a task, or finish what blocks one.',
  },
  {
    lane: 'in_progress',
    ...STATES.active,
    whenEmpty: 'Nobody has a task.',
    advice: 'Assign one, or let an agent claim it.',
  },
  {
    lane: 'in_review',
    name: 'In review',
    Icon: Eye,
    tone: 'amber',
    whenEmpty: 'No work waits for a review.',
  },
  { lane: 'blocked', ...STATES.blocked, whenEmpty: 'Nothing is blocked or on hold.' },
  { lane: 'done', ...STATES.done, whenEmpty: 'What is completed shows here.' },
]

export function countText({ count, more }: Counts[keyof Counts]): string {
  return `${formatNumber(count)}${more ? '+' : ''}`
}

interface Props {
  readonly under: number | undefined
  readonly mayAdd: boolean
}

export function Board({ under, mayAdd }: Props): VNode {
  return useMemo(
    () => (
      <div class="board" tabIndex={0} role="group" aria-label="Board">
        {COLUMNS.map((heading) => (
          <Column key={heading.lane} heading={heading} under={under} mayAdd={mayAdd} />
        ))}
      </div>
    ),
    [under, mayAdd],
  )
}

function LaneCount({ lane, under }: Pick<Heading, 'lane'> & Pick<Props, 'under'>): VNode {
  const counts = useLive('creative_counts', { under }).answer
  return <span class="muted">{counts && countText(counts[lane])}</span>
}

function Column({ heading, under, mayAdd }: Props & { heading: Heading }): VNode {
  const { lane: state, name, Icon, tone, advice } = heading
  const whenEmpty = mayAdd && advice ? `${heading.whenEmpty} ${advice}` : heading.whenEmpty
  return (
    <section class="lane" aria-label={name}>
      <h2>
        <span class={`state ${tone}`}>
          <Icon size={17} />
        </span>{' '}
        {name} <LaneCount lane={state} under={under} />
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
