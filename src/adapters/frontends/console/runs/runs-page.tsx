import './runs.css'
import type { VNode } from 'preact'
import { counted } from '../../../../domain/core/index.js'
import { When } from '../parts/labels.js'
import { Paged } from '../parts/paged.js'
import { linkTo } from '../route.js'
import { RunView } from './run-view.js'
import { Scripts } from './scripts.js'
import { Status } from './status.js'

export function RunsPage({ id }: { id: number | undefined }): VNode {
  return (
    <div class={id ? 'split chosen' : 'split stacked'}>
      <nav class="index" aria-label="Recent runs">
        <h2 class="index-head">
          <a href={linkTo('runs')}>Runs</a>
        </h2>
        <div class="scroller">
          <Paged command="history" args={{}}>
            {(answer) =>
              !('runs' in answer) || answer.runs.length === 0 ? (
                <p class="none">No script has run yet. Each run shows here, with all its steps.</p>
              ) : (
                <ul>
                  {answer.runs.map(({ run, script, status, steps, created_at }) => (
                    <li key={run}>
                      <a
                        class="entry"
                        href={linkTo('runs', run)}
                        aria-current={run === id ? 'page' : undefined}
                      >
                        <span class="clipped">{script}</span>
                        <Status status={status} />
                        <small>
                          Run {run} · {counted(steps, 'step')} · <When time={created_at} />
                        </small>
                      </a>
                    </li>
                  ))}
                </ul>
              )
            }
          </Paged>
        </div>
      </nav>
      <div class="view">{id ? <RunView key={id} id={id} /> : <Scripts />}</div>
    </div>
  )
}
