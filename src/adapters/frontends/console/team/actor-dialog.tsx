import type { VNode } from 'preact'
import { LEVELS } from '../../../../domain/access/index.js'
import { change } from '../api/live.js'
import type { Actor } from '../api/viewer.js'
import { FormDialog } from '../parts/dialog.js'
import { CheckField, SelectField, TextField, type Values } from '../parts/form.js'
import { LEVEL_OPTIONS } from './levels.js'

/** With an actor it edits that one, and without it adds one. */
export function ActorDialog({ kind, actor }: { kind: Actor['kind']; actor?: Actor }): VNode {
  const save = (values: Values): Promise<unknown> => {
    const settings = {
      name: values.text('name'),
      email: values.text('email') || undefined,
      access: values.choice('access', LEVELS),
      ...(kind === 'agent'
        ? {
            trusted: values.isOn('trusted'),
            always: values.isOn('always'),
            keywords: values.text('keywords'),
          }
        : { operator: values.isOn('operator') }),
    }
    return actor
      ? change('actor_update', { actor: actor.id, ...settings })
      : change('actor_add', { kind, ...settings })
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
      {kind === 'person' ? (
        <>
          <TextField
            name="email"
            label="Email"
            hint="Optional. They can be named by it too."
            value={actor?.email ?? ''}
          />
          <CheckField
            name="operator"
            label="Operator"
            hint="Manages actors, tokens and credentials."
            isOn={actor?.operator}
          />
        </>
      ) : (
        <>
          <TextField
            name="keywords"
            label="Keywords"
            hint="It answers messages that hold one of these and mention nobody."
            value={actor?.keywords?.join(', ')}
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
