import type { VNode } from 'preact'
import { useEffect, useState } from 'preact/hooks'
import type { Overview, Work } from '../../../../domain/planning/index.js'
import { useViewer } from '../api/viewer.js'
import { StagePill } from '../attempts/stage.js'
import { StopButton } from '../attempts/steering.js'
import { Pill, Who } from '../parts/labels.js'
import { Title } from '../parts/markdown.js'
import { linkTo } from '../route.js'
import { OpenLink } from '../tree/open-link.js'

const MOST_IDLE = 8
/** The stages in which nothing happens unless a worker holds the attempt. */
const WORKED: readonly Work['stage'][] = ['working', 'checking', 'landing']

export function Lanes({ overview: { lanes, more_in_lanes } }: { overview: Overview }): VNode {
  const idle = useViewer().team.filter(
    ({ kind, name }) => kind === 'agent' && !lanes.some(({ actor }) => actor === name),
  )
  return (
    <section class="stack" aria-label="At work">
      <h2>At work</h2>
      {lanes.length === 0 && (
        <p class="muted">
          Nobody has a task. <code>pleach work --ready</code> hands the ready ones to an agent.
        </p>
      )}
      {lanes.map(({ actor, tasks }) => (
        <div key={actor} class="card actor-lane" role="group" aria-label={actor}>
          <Who name={actor} />
          <ul class="list">
            {tasks.map((work) => (
              <WorkLine key={work.id} work={work} />
            ))}
          </ul>
        </div>
      ))}
      {more_in_lanes && <a href={linkTo('board')}>More are in hand: see the board</a>}
      {idle.length > 0 && !more_in_lanes && (
        <p class="actions muted">
          With no task here:
          {idle.slice(0, MOST_IDLE).map(({ name }) => (
            <Who key={name} name={name} />
          ))}
          {idle.length > MOST_IDLE && `and ${idle.length - MOST_IDLE} more`}
        </p>
      )}
    </section>
  )
}

function WorkLine({ work }: { work: Work }): VNode {
  const { id, title, stage, since, attempt, round = 1, rounds, running, may_stop } = work
  return (
    <li>
      <span class="grow">
        <OpenLink class="title" id={id}>
          <Title text={title} />
        </OpenLink>{' '}
        <span class="id">
          #{id}
          {round > 1 && ` · round ${round} of ${rounds}`}
        </span>
      </span>
      {WORKED.includes(stage) && !running && <Pill>Waits for a worker</Pill>}
      <StagePill stage={stage} />
      <Elapsed since={since} />
      {attempt && may_stop && <StopButton id={id} title={title} attempt={attempt} stage={stage} />}
    </li>
  )
}

function Elapsed({ since }: { since: string }): VNode {
  const [, redraw] = useState({})
  useEffect(() => {
    const timer = setInterval(() => redraw({}), 1000)
    return () => clearInterval(timer)
  }, [])

  const seconds = Math.max(0, Math.floor((Date.now() - Date.parse(since)) / 1000))
  return (
    <time class="elapsed" dateTime={since} title="In this stage for">
      {lengthText(seconds)}
    </time>
  )
}

function lengthText(seconds: number): string {
  const minutes = Math.floor(seconds / 60)
  const hours = Math.floor(minutes / 60)
  if (minutes === 0) return `${seconds} s`
  if (hours === 0) return `${minutes} min`
  return hours < 48 ? `${hours} h ${minutes % 60} min` : `${Math.floor(hours / 24)} d`
}
