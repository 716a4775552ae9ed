import { ArrowDown, ArrowUp, ArrowUpToLine } from 'lucide-preact'
import type { VNode } from 'preact'
import type { CreativeDetail } from '../../../../domain/planning/index.js'
import { useLive } from '../api/use-live.js'
import { Button } from '../parts/button.js'
import { closeAfter, closeDialog, Dialog } from '../parts/dialog.js'
import { type Changes, update } from './actions.js'
import { canHold } from './kin.js'
import { useMayAddAtTop } from './marks.js'
import { Picker } from './picker.js'

export function MoveDialog({ creative: opened }: { creative: CreativeDetail }): VNode {
  const { id } = opened
  const creative = useLive('creative_detail', { id }).answer ?? opened
  const { previous_id, next_id, parent_id, may_put_beside } = creative
  const mayAddAtTop = useMayAddAtTop()
  const move = (place: Changes): Promise<void> =>
    update(id, place, 'Moved it, with all that is under it.')
  // The dialog would cover a refusal, so these close it first.
  const moveNow = (place: Changes) => (): Promise<void> => {
    closeDialog()
    return move(place)
  }
  return (
    <Dialog title="Move under…">
      <Picker
        suits={(parent) => canHold(parent, creative)}
        onPick={(parent) => closeAfter(() => move({ parent_id: parent }))}
      />
      <div class="actions">
        {may_put_beside && (
          <>
            <Button
              icon={ArrowUp}
              disabled={!previous_id}
              onClick={moveNow({ before_id: previous_id ?? undefined })}
            >
              One up
            </Button>
            <Button
              icon={ArrowDown}
              disabled={!next_id}
              onClick={moveNow({ after_id: next_id ?? undefined })}
            >
              One down
            </Button>
          </>
        )}
        {mayAddAtTop && (
          <Button icon={ArrowUpToLine} disabled={!parent_id} onClick={moveNow({ parent_id: 0 })}>
            To the top level
          </Button>
        )}
      </div>
    </Dialog>
  )
}
