import type { ComponentChildren, VNode } from 'preact'
import { counted } from '../../../../domain/core/index.js'
import type { Overview } from '../../../../domain/planning/index.js'
import { dollars } from '../../../../domain/tree/index.js'
import { CostText, tokensText } from '../attempts/cost.js'
import { Who } from '../parts/labels.js'
import { Title } from '../parts/markdown.js'
import { linkTo } from '../route.js'
import { OpenLink } from '../tree/open-link.js'

export function Costs({ cost }: Pick<Overview, 'cost'>): VNode {
  if (!cost)
    return (
      <section class="stack" aria-label="Cost">
        <h2>Cost</h2>
        <p class="muted">No agent has finished a run here yet.</p>
      </section>
    )

  const { usd: total = 0, subtrees, agents, more_subtrees, more_agents, partial } = cost
  return (
    <section class="stack" aria-label="Cost">
      <h2>
        Cost{' '}
        <span class="muted">
          <CostText cost={cost} />
        </span>
      </h2>
      <div class="compare costs">
        <div class="card" role="group" aria-label="By subtree">
          <h3>By subtree</h3>
          <ul>
            {subtrees.map(({ id, title, leaf, cost: own }) => (
              <Share
                key={id}
                usd={own.usd}
                total={total}
                isPart={own.unreported_by !== undefined}
                tokens={tokensText(own)}
              >
                {leaf ? (
                  <OpenLink class="title" id={id}>
                    <Title text={title} />
                  </OpenLink>
                ) : (
                  <a class="title" href={linkTo('overview', id)}>
                    <Title text={title} />
                  </a>
                )}
              </Share>
            ))}
          </ul>
          {more_subtrees && <small>And {more_subtrees} more, which cost less.</small>}
        </div>
        <div class="card" role="group" aria-label="By agent">
          <h3>By agent</h3>
          <ul>
            {agents.map((one) => (
              <Share
                key={one.agent}
                usd={one.usd}
                total={total}
                isPart={one.unreported_runs !== undefined}
                tokens={tokensText(one)}
              >
                <Who name={one.agent} />
              </Share>
            ))}
          </ul>
          {more_agents && <small>And {counted(more_agents, 'more agent')}.</small>}
        </div>
      </div>
      {partial && <small>A subtree that had none of the last 500 attempts is left out.</small>}
    </section>
  )
}

interface ShareProps {
  readonly usd: number | undefined
  readonly total: number
  /** Some of its runs reported no cost. */
  readonly isPart: boolean
  readonly tokens: string | undefined
  readonly children: ComponentChildren
}

function Share({ usd, total, isPart, tokens, children }: ShareProps): VNode {
  return (
    <li>
      <span class="clipped">{children}</span>
      <span>
        {usd === undefined ? 'Not reported' : `${isPart ? 'At least ' : ''}${dollars(usd)}`}
      </span>
      {usd !== undefined && total > 0 && <progress max={total} value={usd} aria-hidden="true" />}
      {tokens && <small>{tokens}</small>}
    </li>
  )
}
