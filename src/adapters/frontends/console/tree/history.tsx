import type { VNode } from 'preact'
import { type CreativeDetail, deedsOf } from '../../../../domain/planning/index.js'
import { Button } from '../parts/button.js'
import { openDialog } from '../parts/dialog.js'
import { ActorName, When } from '../parts/labels.js'
import { Paged } from '../parts/paged.js'
import { canComplete, undoComplete } from './actions.js'
import { mayEdit } from './marks.js'
import { VersionDialog } from './version-dialog.js'

const PAGE = 5

/** Who changed what, newest first, with a way back to each text and from the last completion. */
export function History({ creative }: { creative: CreativeDetail }): VNode {
  const { id } = creative
  const mayUndo = mayEdit(creative) && canComplete(creative) && creative.state === 'done'
  return (
    <Paged command="creative_history" args={{ id, include_text: false, limit: PAGE }} byHand>
      {({ history }, isFirst) => {
        const completion = isFirst && history.find(({ changes }) => changes?.progress?.to === 1)
        return (
          <ul class="list history">
            {history.map((entry) => (
              <li key={entry.version}>
                <span class="grow">
                  <ActorName name={entry.actor ?? 'pleach'} /> {deedsOf(entry).join(', ')}
                  <small>
                    Version {entry.version}, <When time={entry.at} />
                  </small>
                </span>
                {mayUndo && entry === completion && (
                  <Button look="quiet" onClick={() => undoComplete(id, entry.version)}>
                    Take it back
                  </Button>
                )}
                {(entry.description_replaced || entry.action === 'created') && (
                  <Button
                    look="quiet"
                    label={`Compare version ${entry.version}`}
                    onClick={() => openDialog(<VersionDialog id={id} version={entry.version} />)}
                  >
                    Compare
                  </Button>
                )}
              </li>
            ))}
          </ul>
        )
      }}
    </Paged>
  )
}
