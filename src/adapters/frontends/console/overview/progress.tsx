import type { VNode } from 'preact'
import { formatNumber } from '../../../../domain/core/index.js'
import type { Overview } from '../../../../domain/planning/index.js'
import { linkTo } from '../route.js'
import { COLUMNS, countText } from '../tree/board.js'

const DAY_MS = 24 * 60 * 60 * 1000
const SIZE = 100

const byMinute = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' })
const byDay = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' })

interface Props {
  readonly overview: Overview
  readonly under: number | undefined
}

export function ProgressCard({ overview: { counts, done_over_time }, under }: Props): VNode {
  const all = Object.values(counts)
  const total = all.some(({ more }) => more) ? undefined : all.reduce((n, one) => n + one.count, 0)
  return (
    <section class="stack" aria-label="Progress">
      <h2>
        Progress{' '}
        {total !== undefined && (
          <span class="muted">
            {formatNumber(counts.done.count)} of {formatNumber(total)} done
          </span>
        )}
      </h2>
      <div class="card tally">
        <ul>
          {COLUMNS.map(({ lane, name, Icon, tone }) => (
            <li key={lane}>
              <a href={linkTo('board', under)}>
                <strong>{countText(counts[lane])}</strong>
                <span>
                  <span class={`state ${tone}`}>
                    <Icon size={14} />
                  </span>{' '}
                  {name}
                </span>
              </a>
            </li>
          ))}
        </ul>
        <Chart points={done_over_time} total={total} isCut={counts.done.more ?? false} />
      </div>
    </section>
  )
}

interface ChartProps {
  readonly points: Overview['done_over_time']
  readonly total: number | undefined
  readonly isCut: boolean
}

/** Steps from the first completion to the last, with a margin at each end. */
function Chart({ points, total, isCut }: ChartProps): VNode | null {
  const [first] = points
  const last = points.at(-1)
  if (!first || !last) return null

  const [from, to] = [Date.parse(first.at), Date.parse(last.at)]
  const top = total ?? last.done
  const x = (at: string) => (to === from ? 50 : 4 + (92 * (Date.parse(at) - from)) / (to - from))
  const y = (done: number) => SIZE * (1 - done / top)
  const line = `M0 ${SIZE}${points.map(({ at, done }) => `H${x(at)}V${y(done)}`).join('')}H${SIZE}`

  const clock = Date.now() - from < DAY_MS / 2 ? byMinute : byDay
  const what = isCut ? `The latest ${formatNumber(last.done)} done` : 'Tasks done'
  const summary = `${what}: ${first.done} by ${clock.format(from)}, and ${last.done} by ${clock.format(to)}`
  return (
    <figure class="chart">
      <small class="scale" aria-hidden="true">
        <span>{formatNumber(top)}</span>
        <span>0</span>
      </small>
      <svg
        viewBox={`0 0 ${SIZE} ${SIZE}`}
        preserveAspectRatio="none"
        role="img"
        aria-label={summary}
      >
        <path class="area" d={`${line}V${SIZE}Z`} />
        <path class="stairs" d={line} />
      </svg>
      <figcaption>
        <small>{clock.format(from)}</small>
        <small>{what}</small>
        <small>{clock.format(to)}</small>
      </figcaption>
    </figure>
  )
}
