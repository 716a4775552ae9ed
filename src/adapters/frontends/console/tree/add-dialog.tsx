import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { quoted } from '../../../../domain/core/index.js'
import type { CreativeRow } from '../../../../domain/planning/index.js'
import { change } from '../api/live.js'
import { FormDialog } from '../parts/dialog.js'
import { CheckField, SelectField, TextField, type Values } from '../parts/form.js'
import { tell } from '../parts/toasts.js'
import { PRIORITIES } from './marks.js'
import { SimilarTasks } from './similar-tasks.js'

export const NOTE = {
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
  const [typed, setTyped] = useState('')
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
      <div onInput={({ target }) => target instanceof HTMLInputElement && setTyped(target.value)}>
        <TextField name="title" label="Title" required />
      </div>
      <SimilarTasks title={typed} except={parent?.id} />
      <TextField name="body" label="Description" hint="Markdown" rows={5} />
      <div class="pair">
        <TextField name="tags" label="Tags" hint="With commas between them" />
        <SelectField name="priority" label="Priority" options={PRIORITIES} value="2" />
      </div>
      <CheckField {...NOTE} />
    </FormDialog>
  )
}
