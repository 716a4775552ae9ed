import type { VNode } from 'preact'
import { formatNumber, quoted } from '../../../../domain/core/index.js'
import type { CreativeRow } from '../../../../domain/planning/index.js'
import { type Answer, call } from '../api/calls.js'
import { change } from '../api/live.js'
import { useLive } from '../api/use-live.js'
import { FormDialog, openDialog } from '../parts/dialog.js'
import { tell } from '../parts/toasts.js'

interface Props {
  readonly creative: CreativeRow
  readonly below: Answer<'creative_subtree'>
  readonly onDeleted: () => void
}

/** Deletes at once, unless there is a choice about what lies under it. */
export async function askToDelete(creative: CreativeRow, onDeleted: () => void): Promise<void> {
  const below = await call('creative_subtree', { id: creative.id })
  if (below.descendant_count === 0) return remove(creative, false).then(onDeleted)
  openDialog(<DeleteDialog creative={creative} below={below} onDeleted={onDeleted} />)
}

export function andBelow(count = 0): string {
  return count > 0 ? ` and the ${formatNumber(count)} under it` : ''
}

function DeleteDialog({ creative, below, onDeleted }: Props): VNode {
  const { answer = below } = useLive('creative_subtree', { id: creative.id }, { fresh: true })
  return (
    <FormDialog
      title={`Delete ${quoted(creative.title)}?`}
      submit="Delete"
      isDangerous
      onSubmit={(values) => remove(creative, values.text('extent') === 'subtree').then(onDeleted)}
    >
      <label class="check">
        <input type="radio" name="extent" value="row" defaultChecked />
        <span>
          Only this row <small>What is under it moves up into its place.</small>
        </span>
      </label>
      {answer.may_delete ? (
        <label class="check">
          <input type="radio" name="extent" value="subtree" />
          <span>
            This row{andBelow(answer.descendant_count)}{' '}
            <small>They go to the trash together, and can be brought back together.</small>
          </span>
        </label>
      ) : (
        <p class="muted">You may not change all that is under it, so that cannot go with it.</p>
      )}
    </FormDialog>
  )
}

async function remove({ id, title }: CreativeRow, subtree: boolean): Promise<void> {
  const { results } = await change('creative_batch_service', {
    operations: [{ action: 'delete', id, subtree }],
  })
  const { descendant_count, warnings = [] } = results[0] ?? {}
  const done = `Put ${quoted(title)}${andBelow(descendant_count)} in the trash.`
  tell([done, ...warnings].join(' '), () => change('creative_undelete', { id }))
}
