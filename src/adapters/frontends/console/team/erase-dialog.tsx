import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { counted } from '../../../../domain/core/index.js'
import { type Answer, call } from '../api/calls.js'
import { change } from '../api/live.js'
import type { Actor } from '../api/viewer.js'
import { FormDialog } from '../parts/dialog.js'
import { CheckField, TextField, type Values } from '../parts/form.js'
import { tell } from '../parts/toasts.js'
import { useDryRun } from './use-dry-run.js'

export function EraseDialog({ actor: { id, name } }: { actor: Actor }): VNode {
  const [writings, setWritings] = useState(false)
  const { statement, fault } = useDryRun(`${id} ${writings}`, () =>
    call('actor_erase', { actor: id, writings, dry_run: true }),
  )

  const erase = async (values: Values): Promise<void> => {
    const aliases = values.text('aliases')
    const done = await change('actor_erase', { actor: id, writings, aliases })
    tell(`Erased. They appear as ${done.name}.`)
  }
  return (
    <FormDialog
      title={`Erase ${name}?`}
      submit="Erase for good"
      isDangerous
      disabled={!statement}
      onSubmit={erase}
    >
      <p>Their name and email are erased, with each @mention of them. This cannot be undone.</p>
      <div
        onChange={({ target }) => target instanceof HTMLInputElement && setWritings(target.checked)}
      >
        <CheckField
          name="writings"
          label="Also erase all that they wrote"
          hint="Their tasks keep their places, without the text."
        />
      </div>
      <div class="consequences" role="group" aria-label="What will happen" aria-live="polite">
        {statement && <Consequences statement={statement} />}
        {fault && <p class="notice fault">{fault}</p>}
        {!statement && !fault && <p class="none">Finding out what this would do…</p>}
      </div>
      <TextField
        name="aliases"
        label="Other words for them"
        hint="Optional, with commas between them. These are replaced in everyone's text too."
      />
    </FormDialog>
  )
}

function Consequences({ statement }: { statement: Answer<'actor_erase'> }): VNode {
  const { name, message_count, also, still_named } = statement
  return (
    <ul>
      <li>They appear as {name}</li>
      {message_count > 0 && <li>Erased: {counted(message_count, 'message')} of theirs</li>}
      {Object.entries(also).map(([what, count]) => (
        <li key={what}>
          Affected too, {what.replaceAll('_', ' ')}: {count}
        </li>
      ))}
      {still_named > 0 && (
        <li>Their bare name stays in {counted(still_named, 'text')} that others wrote</li>
      )}
    </ul>
  )
}
