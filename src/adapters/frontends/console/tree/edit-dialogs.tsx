import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { CreativeDetail } from '../../../../domain/planning/index.js'
import { call } from '../api/calls.js'
import { FormDialog } from '../parts/dialog.js'
import { CheckField, TextField, type Values } from '../parts/form.js'
import { update } from './actions.js'
import { NOTE } from './add-dialog.js'

export function EditDialog({ creative }: { creative: CreativeDetail }): VNode {
  const { id, description } = creative
  const isNote = creative.state === 'note'
  /** Another's edit of the text in the meantime, once it has been shown. A claim or a new tag is no conflict. */
  const [theirs, setTheirs] = useState<string | undefined>(undefined)
  const versionToReplace = async (): Promise<number> => {
    const now = await call('creative_detail', { id })
    if (now.description === (theirs ?? description)) return now.version
    setTheirs(now.description)
    throw new Error(
      'Someone changed this text while you edited it. Theirs is shown above: copy what you want to keep.',
    )
  }
  const save = async (values: Values): Promise<void> => {
    const text = values.text('description')
    const changes = {
      ...(text !== description.replace(/\r\n?/g, '\n') && {
        description: text,
        if_version: await versionToReplace(),
      }),
      ...(values.isOn('note') !== isNote && { note: !isNote }),
    }
    if (Object.keys(changes).length > 0) await update(id, changes)
  }
  return (
    <FormDialog
      title={`Edit #${id}`}
      submit={theirs === undefined ? 'Save' : 'Replace it with mine'}
      onSubmit={save}
    >
      <TextField
        name="description"
        label="Description"
        hint="Markdown. The first line is the title."
        value={description}
        rows={14}
        required
      />
      <CheckField {...NOTE} isOn={isNote} />
      {theirs !== undefined && (
        <pre class="tall" tabIndex={0}>
          {theirs}
        </pre>
      )}
    </FormDialog>
  )
}
