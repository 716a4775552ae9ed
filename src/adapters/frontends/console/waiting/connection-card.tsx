import { KeyRound } from 'lucide-preact'
import type { VNode } from 'preact'
import type { Answer } from '../api/calls.js'
import { change } from '../api/live.js'
import { useMayOperate } from '../api/viewer.js'
import { closeAfter } from '../parts/dialog.js'
import { Form, TextField, type Values } from '../parts/form.js'
import { useChangeWarning } from '../parts/reviewed.js'
import { tell } from '../parts/toasts.js'

export type Connection = Answer<'connection_list'>['connections'][number]

export function ConnectionCard({ connection }: { connection: Connection }): VNode {
  const { name, author, version, credential } = connection
  return (
    <article class="card decision" aria-label={`Connection ${name}`}>
      <header>
        <span class="badge">
          <KeyRound size={18} />
        </span>
        <div class="grow">
          <h3>
            {name} {credential === 'missing' ? 'needs its credential' : 'is not enabled'}
          </h3>
          <small>
            Version {version}, applied by <bdi>{author}</bdi>
          </small>
        </div>
      </header>
      <ConnectionForm connection={connection} takesCredential={credential === 'missing'} />
    </article>
  )
}

/** It shows where requests will go, and holds only for the version that it shows. */
export function ConnectionForm({
  connection,
  takesCredential,
  inDialog,
}: {
  connection: Connection
  takesCredential: boolean
  inDialog?: boolean
}): VNode {
  const { name, version: if_version, base_url, headers, actors } = connection
  const warning = useChangeWarning(if_version)
  const submit = async (values: Values): Promise<void> => {
    if (takesCredential)
      await change('credential_set', { connection: name, value: values.text('value'), if_version })
    else await change('connection_enable', { name, if_version })
    tell(`Scripts can now use ${name}.`)
  }
  return (
    <Form
      submit={takesCredential ? 'Save the credential' : 'Enable'}
      disabled={!useMayOperate() || warning !== undefined}
      onSubmit={(values) => (inDialog ? closeAfter(() => submit(values)) : submit(values))}
    >
      <dl class="properties">
        <dt>Goes to</dt>
        {/* As the network reads it, so that no look-alike letter passes for another host. */}
        <dd>
          <code>{new URL(base_url).href}</code>
        </dd>
        <dt>Headers</dt>
        <dd>
          {Object.entries(headers).map(([key, value]) => (
            <code key={key}>
              {key}: {value}
            </code>
          ))}
          {Object.keys(headers).length === 0 && 'None'}
        </dd>
        <dt>Used by</dt>
        <dd>{['Operators', ...actors].join(', ')}</dd>
      </dl>
      {warning}
      {takesCredential && (
        <TextField
          name="value"
          label="Credential"
          hint="It is stored encrypted, and never shown again: not to you, an agent or a script."
          secret
          required
        />
      )}
    </Form>
  )
}
