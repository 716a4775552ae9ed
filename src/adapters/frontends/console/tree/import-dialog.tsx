import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { checkLimit, decodeText, LIMITS, quoted } from '../../../../domain/core/index.js'
import {
  type CreativeRow,
  formatOfFile,
  isBacklogFile,
  planText,
  reportText,
  type TrackerFile,
} from '../../../../domain/planning/index.js'
import { call } from '../api/calls.js'
import { change } from '../api/live.js'
import { closeDialog, Dialog, FormDialog, openDialog } from '../parts/dialog.js'
import { CheckField, Form, TextField, type Values } from '../parts/form.js'
import { Markdown } from '../parts/markdown.js'
import { tell } from '../parts/toasts.js'

export function ImportDialog({ parent }: { parent?: CreativeRow }): VNode {
  /** What the last try was stopped for. To send again with the same warning is to accept it. */
  const [warning, setWarning] = useState('')
  const mayGoOn = (warnings: readonly string[]): boolean => {
    const said = warnings.join(' ')
    setWarning(said)
    return said === '' || said === warning
  }
  return (
    <FormDialog
      title={parent ? `Import under ${quoted(parent.title)}` : 'Import'}
      submit={warning ? 'Import anyway' : 'Import'}
      onSubmit={(values) => importInto(parent?.id ?? 0, values, mayGoOn)}
    >
      <TextField
        name="text"
        label="Paste a Markdown plan"
        hint="Headings and checklists become a tree."
        rows={7}
      />
      <label class="field">
        <span>Or choose a plan, Beads' issues.jsonl or Task Master's tasks.json</span>
        <input type="file" name="file" />
      </label>
      <label class="field">
        <span>
          Or the folder “backlog” of Backlog.md, or the project with its backlog.config.yml
        </span>
        <input
          type="file"
          name="folder"
          ref={(input) => input?.setAttribute('webkitdirectory', '')}
        />
      </label>
      <CheckField
        name="in_order"
        label="Run the plan in order"
        hint="Each item waits for the one before it. Neighbours marked [P] run side by side."
      />
      <TextField
        name="group"
        label="Put it under a new task named"
        hint="Optional. It keeps a large tracker apart from the rest."
      />
      {warning && (
        <p key={warning} class="notice warning" role="alert" ref={bringIntoView}>
          {warning}
        </p>
      )}
    </FormDialog>
  )
}

/** The dialog may be taller than the window. It waits a frame, for the rest of the form to be drawn. */
function bringIntoView(element: HTMLElement | null): void {
  requestAnimationFrame(() => element?.scrollIntoView())
}

async function importInto(
  place: number,
  values: Values,
  mayGoOn: (warnings: readonly string[]) => boolean,
): Promise<void> {
  const text = values.text('text')
  const [chosen, folder] = [values.files('file'), values.files('folder')]
  if ([text.trim(), chosen, folder].filter((source) => source.length > 0).length !== 1)
    throw new Error('Give one of the three: a text, a file or a folder.')

  const files = text.trim()
    ? [{ path: 'the text', content: text }]
    : await read([...chosen, ...folder.filter((file) => isBacklogFile(file.webkitRelativePath))])
  if (files.length === 0)
    throw new Error(
      'That folder holds no tasks of Backlog.md. Choose the one that has "tasks" in it.',
    )

  const [first] = files
  const isPlan = first !== undefined && folder.length === 0 && !formatOfFile(first)
  const in_order = values.isOn('in_order')
  if (in_order && !isPlan)
    throw new Error('A tracker brings its own dependencies. Untick “Run the plan in order”.')

  const send = async (parent_id: number): Promise<void> => {
    if (!isPlan) return showReport(reportText(await change('tracker_import', { files, parent_id })))
    const markdown = first.content
    const report = await change('creative_import_service', { markdown, parent_id, in_order })
    return report.unmapped ? showReport(planText(report)) : tell(planText(report))
  }

  const description = values.text('group').trim()
  const { warnings = [] } = await call('import_check', {
    ...(isPlan ? { markdown: first.content } : { files }),
    parent_id: description === '' ? place : undefined,
  })
  if (!mayGoOn(warnings)) throw new Error('Nothing was imported yet.')

  if (description === '') return send(place)
  const { id } = await change('creative_create_service', {
    description,
    parent_id: place || undefined,
  })
  await send(id).catch(async (error: unknown) => {
    await change('creative_batch_service', { operations: [{ action: 'delete', id }] })
    throw error
  })
}

function showReport(text: string): void {
  openDialog(
    <Dialog title="Imported">
      <Form submit="Done" onSubmit={async () => closeDialog()}>
        <Markdown text={text.replace(/[\\`*_[<&~|]/g, '\\$&')} />
      </Form>
    </Dialog>,
  )
}

async function read(files: readonly File[]): Promise<TrackerFile[]> {
  checkLimit(
    LIMITS.importBytes,
    'What you chose',
    files.reduce((sum, { size }) => sum + size, 0),
  )
  return Promise.all(
    files.map(async (file) => ({
      path: file.webkitRelativePath || file.name,
      content: decodeText(new Uint8Array(await file.arrayBuffer()), file.name),
    })),
  )
}
