import type { VNode } from 'preact'
import { LEVELS, OWNER_ID } from '../../../../domain/access/index.js'
import type { Args } from '../api/calls.js'
import { change } from '../api/live.js'
import { type Actor, useViewer } from '../api/viewer.js'
import { Button } from '../parts/button.js'
import { closeDialog, Dialog, FormDialog, openDialog } from '../parts/dialog.js'
import { CheckField, SelectField, TextField, type Values } from '../parts/form.js'
import { DeactivateDialog } from './deactivate-dialog.js'
import { LEVEL_OPTIONS } from './levels.js'

type Settings = Omit<Args<'actor_add'>, 'kind'>

/** With an actor it edits that one, and without it adds one. */
export function ActorDialog({ kind, actor }: { kind: Actor['kind']; actor?: Actor }): VNode {
  const { actor: me } = useViewer()
  const save = async (values: Values): Promise<void> => {
    const entered = settingsIn(values, kind, actor?.id === OWNER_ID)
    if (!actor) {
      await change('actor_add', { kind, ...entered })
      return
    }

    const changes = changedSettings(actor, entered)
    if (Object.keys(changes).length === 0) return
    const { warnings, next } = await change('actor_update', { actor: actor.id, ...changes })
    const mayDeactivate = next !== undefined && actor.id !== me.id
    if (warnings)
      openDialog(<StillOwns actor={actor} warnings={warnings} mayDeactivate={mayDeactivate} />)
  }
  return (
    <FormDialog
      title={actor ? `Edit ${actor.name}` : kind === 'agent' ? 'Add an agent' : 'Add a person'}
      submit={actor ? 'Save' : 'Add'}
      onSubmit={save}
    >
      <div class="pair">
        <TextField name="name" label="Name" value={actor?.name} required />
        <SelectField
          name="access"
          label="Access"
          hint="Applies wherever no share sets another level"
          options={LEVEL_OPTIONS}
          value={actor?.access ?? 'write'}
        />
      </div>
      <TextField
        name="display_name"
        label="Shown as"
        hint="Optional. It stands beside the name, and need not be unique."
        value={actor?.display_name ?? ''}
      />
      {kind === 'person' ? (
        <>
          <TextField
            name="email"
            label="Email"
            hint="Optional. They can be named by it too."
            value={actor?.email ?? ''}
          />
          {actor?.id !== OWNER_ID && (
            <CheckField
              name="operator"
              label="Operator"
              hint="Manages actors, tokens and credentials."
              isOn={actor?.operator}
            />
          )}
        </>
      ) : (
        <>
          <TextField
            name="keywords"
            label="Keywords"
            hint="It answers messages that hold one of these and mention nobody."
            value={keywordsText(actor)}
          />
          <CheckField
            name="always"
            label="Answers every message"
            hint="Where nobody is mentioned or pinned."
            isOn={actor?.always}
          />
          <CheckField
            name="trusted"
            label="Trusted"
            hint="Its batches and imports run without your approval."
            isOn={actor?.trusted}
          />
        </>
      )}
    </FormDialog>
  )
}

function settingsIn(values: Values, kind: Actor['kind'], isOwner: boolean): Settings {
  const common = {
    name: values.text('name'),
    display_name: values.text('display_name'),
    access: values.choice('access', LEVELS),
  }
  if (kind === 'person')
    return { ...common, email: values.text('email'), operator: isOwner || values.isOn('operator') }
  return {
    ...common,
    trusted: values.isOn('trusted'),
    always: values.isOn('always'),
    keywords: values.text('keywords'),
  }
}

/** Against what the dialog showed, so that it undoes nothing that another has changed since. */
function changedSettings(actor: Actor, entered: Settings): Partial<Settings> {
  const shown: Record<string, unknown> = {
    ...actor,
    email: actor.email ?? '',
    display_name: actor.display_name ?? '',
    always: actor.always ?? false,
    keywords: keywordsText(actor),
  }
  return Object.fromEntries(Object.entries(entered).filter(([key, value]) => value !== shown[key]))
}

function keywordsText(actor?: Actor): string {
  return actor?.keywords?.join(', ') ?? ''
}

interface StillOwnsProps {
  readonly actor: Actor
  readonly warnings: readonly string[]
  readonly mayDeactivate: boolean
}

function StillOwns({ actor, warnings, mayDeactivate }: StillOwnsProps): VNode {
  return (
    <Dialog title="Saved, but not shut out">
      <p>{warnings.join(' ')}</p>
      <div class="actions">
        {mayDeactivate && (
          <Button look="primary" onClick={() => openDialog(<DeactivateDialog actor={actor} />)}>
            Deactivate…
          </Button>
        )}
        <Button onClick={closeDialog}>Done</Button>
      </div>
    </Dialog>
  )
}
