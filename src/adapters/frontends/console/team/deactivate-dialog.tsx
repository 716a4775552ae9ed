import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { type Answer, call } from '../api/calls.js'
import { change } from '../api/live.js'
import { type Actor, useViewer } from '../api/viewer.js'
import { FormDialog } from '../parts/dialog.js'
import { SelectField } from '../parts/form.js'
import { nameText } from '../parts/labels.js'
import { tell } from '../parts/toasts.js'
import { useDryRun } from './use-dry-run.js'

type Statement = Answer<'actor_deactivate'>

export function DeactivateDialog({ actor }: { actor: Actor }): VNode {
  const { team, actor: me } = useViewer()
  const [successor, setSuccessor] = useState(String(me.id))
  const { statement, fault } = useDryRun(`${actor.id} ${successor}`, () =>
    call('actor_deactivate', { actor: actor.id, successor, dry_run: true }),
  )
  const candidates = team.filter(
    ({ id, kind }) => id !== actor.id && (kind === 'person' || actor.kind === 'agent'),
  )

  const deactivate = async (): Promise<void> => {
    const done = await change('actor_deactivate', { actor: actor.id, successor })
    tell(`Deactivated ${done.actor}.`)
  }
  return (
    <FormDialog
      title={`Deactivate ${actor.name}?`}
      submit="Deactivate"
      isDangerous
      disabled={!statement}
      onSubmit={deactivate}
    >
      <p>
        <bdi>{actor.name}</bdi> is shut out at once, and stays named as an author. Reactivating
        brings back nothing that is handed over or ends.
      </p>
      <div
        onChange={({ target }) => target instanceof HTMLSelectElement && setSuccessor(target.value)}
      >
        <SelectField
          name="successor"
          label="Successor"
          options={candidates.map((one) => [String(one.id), nameText(one)])}
          value={successor}
        />
      </div>
      <div class="consequences" role="group" aria-label="What will happen" aria-live="polite">
        {statement && <Consequences statement={statement} />}
        {fault && <p class="notice fault">{fault}</p>}
        {!statement && !fault && <p class="none">Finding out what this would do…</p>}
      </div>
    </FormDialog>
  )
}

function Consequences({ statement }: { statement: Statement }): VNode {
  const { consequences, successor } = statement
  if (consequences.length === 0) return <p class="none">There is nothing to hand over or end.</p>

  const headings = { handed_over: `Goes to ${successor}`, ended: 'Ends', kept: 'Stays' }
  return (
    <>
      {Object.entries(headings).map(([fate, heading]) => {
        const listed = consequences.filter((one) => one.fate === fate)
        return (
          listed.length > 0 && (
            <div key={fate}>
              <strong>{heading}</strong>
              <ul>
                {listed.map(({ what, text }) => (
                  <li key={what}>{text}</li>
                ))}
              </ul>
            </div>
          )
        )
      })}
    </>
  )
}
