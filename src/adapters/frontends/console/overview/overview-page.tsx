import './overview.css'
import { History, ListTree } from 'lucide-preact'
import type { VNode } from 'preact'
import { useLive } from '../api/use-live.js'
import { Empty, Pending } from '../parts/states.js'
import { linkTo, type Route } from '../route.js'
import { SubtreePage } from '../tree/subtree-page.js'
import { NotifySwitch } from '../waiting/notifications.js'
import { useWaiting } from '../waiting/use-waiting.js'
import { Cards } from '../waiting/waiting-page.js'
import { Costs } from './costs.js'
import { Lanes } from './lanes.js'
import { ProgressCard } from './progress.js'

/** With more than these, the cards would push all else off the page. */
const MOST_CARDS = 6
const MOST_NEWS = 99

export function OverviewPage({ at, under }: { at: Route; under: number | undefined }): VNode {
  const { answer, refusal } = useLive('creative_overview', { under })
  const isEmpty = answer && Object.values(answer.counts).every(({ count }) => count === 0)
  const actions = (
    <>
      <NewsLink under={under} />
      <NotifySwitch />
    </>
  )
  return (
    <SubtreePage at={at} under={under} name="Overview" actions={actions}>
      <div class="scroller column overview" tabIndex={0} role="group" aria-label="Overview">
        {under === undefined && <Waiting />}
        {!answer && <Pending refusal={refusal} />}
        {answer && isEmpty && (
          <Empty icon={ListTree} title="There are no tasks yet">
            <p>Once there are, this page shows who works on what, how far it is, and its cost.</p>
            <a class="button primary" href={linkTo('tree', under)}>
              Go to the tree
            </a>
          </Empty>
        )}
        {answer && !isEmpty && (
          <>
            <Lanes overview={answer} />
            <ProgressCard overview={answer} under={under} />
            <Costs cost={answer.cost} />
          </>
        )}
      </div>
    </SubtreePage>
  )
}

function Waiting(): VNode | null {
  const { answer } = useWaiting()
  if (!answer) return null

  const { count, kinds } = answer
  return (
    <section class="stack" aria-label="Waiting for you">
      <h2>Waiting for you {count > 0 && <span class="muted">{count}</span>}</h2>
      {count === 0 && <p class="muted">Nothing waits for you.</p>}
      {count > MOST_CARDS ? (
        <div class="actions">
          {kinds.map((one) => (
            <a key={one.kind} class="button" href={linkTo('waiting')}>
              {one.heading}: {one.more ? `over ${one.count}` : one.count}
            </a>
          ))}
        </div>
      ) : (
        count > 0 && (
          <div class="stack waiting">
            {kinds.map(({ kind }) => (
              <Cards key={kind} kind={kind} />
            ))}
          </div>
        )
      )}
    </section>
  )
}

function NewsLink({ under }: { under: number | undefined }): VNode {
  const news = useLive('activity_list', { under, since: 'last', limit: MOST_NEWS }).answer
  const count = news?.tasks.reduce((sum, { deeds }) => sum + deeds.length, 0) ?? 0
  return (
    <a class="button" href={linkTo('activity', under)}>
      <History size={16} /> What happened
      {count > 0 && (
        <span class="muted">
          {count}
          {news?.next_cursor && '+'} new
        </span>
      )}
    </a>
  )
}
