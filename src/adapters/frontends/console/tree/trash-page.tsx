import { RotateCcw, Trash2 } from 'lucide-preact'
import type { VNode } from 'preact'
import { change } from '../api/live.js'
import { Button } from '../parts/button.js'
import { When } from '../parts/labels.js'
import { Title } from '../parts/markdown.js'
import { PageHead } from '../parts/page-head.js'
import { Paged } from '../parts/paged.js'
import { Empty } from '../parts/states.js'
import { Crumbs } from './crumbs.js'
import { andBelow } from './delete-dialog.js'

export function TrashPage(): VNode {
  return (
    <div class="view">
      <PageHead title="Trash" above={<Crumbs view="tree" ancestors={[]} />} />
      <div class="scroller column">
        <Paged command="creative_trash" args={{}}>
          {({ creatives }) =>
            creatives.length === 0 ? (
              <Empty icon={Trash2} title="The trash is empty">
                <p>What is deleted from the tree can be brought back from here.</p>
              </Empty>
            ) : (
              <ul class="list card trash">
                {creatives.map(({ id, title, deleted_at, descendant_count, may_undelete }) => (
                  <li key={id}>
                    <span class="grow">
                      <Title text={title} /> <span class="id">#{id}</span>
                      {descendant_count > 0 && <small>{andBelow(descendant_count)}</small>}
                    </span>
                    <When time={deleted_at} />
                    {may_undelete && (
                      <Button
                        icon={RotateCcw}
                        label={`Bring back ${title}`}
                        onClick={() => change('creative_undelete', { id })}
                      >
                        Bring back
                      </Button>
                    )}
                  </li>
                ))}
              </ul>
            )
          }
        </Paged>
      </div>
    </div>
  )
}
