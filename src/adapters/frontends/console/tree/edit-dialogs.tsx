import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { quoted } from '../../../../domain/core/index.js'
import type { CreativeDetail, CreativeRow } from '../../../../domain/planning/index.js'
import { call } from '../api/calls.js'
import { change } from '../api/live.js'
import { FormDialog } from '../parts/dialog.js'
import { CheckField, SelectField, TextField, type Values } from '../parts/form.js'
import { tell } from '../parts/toasts.js'
import { update } from './actions.js'
import { PRIORITIES } from './marks.js'

const NOTE = {
  name: 'note',
  label: 'It is a note',
  hint: 'Text only: no work, and not counted in progress.',
}

export function AddDialog({
  parent,
  onAdded,
}: {
  parent?: CreativeRow
  onAdded?: () => void
}): VNode {
  const add = async (values: Values): Promise<void> => {
    if (values.text('title').trim() === '') throw new Error('Give it a title.')
    const {
      id,
      title,
      warnings = [],
    } = await change('creative_create_service', {
      description: [values.text('title'), values.text('body')].filter(Boolean).join('\n\n'),
      parent_id: parent?.id,
      tags: values.text('tags'),
      priority: Number(values.text('priority')),
      note: values.isOn('note'),
    })
    tell([`Added ${quoted(title)} as #${id}.`, ...warnings].join(' '))
    onAdded?.()
  }
  return (
    <FormDialog
      title={parent ? `Add under ${quoted(parent.title)}` : 'Add a task'}
      submit="Add"
      onSubmit={add}
    >
      <TextField name="title" label="Title" required />
      <TextField name="body" label="Description" hint="Markdown" rows={5} />
      <div class="pair">
        <TextField name="tags" label="Tags" hint="With commas between them" />
        <SelectField name="priority" label="Priority" options={PRIORITIES} value="2" />
      </div>
      <CheckField {...NOTE} />
    </FormDialog>
  )
}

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
