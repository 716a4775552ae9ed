import type { VNode } from 'preact'
import type { CreativeRow } from '../../../domain/browsing/rows.js'
import { decodeText } from '../../../domain/commands/decode-text.js'
import { checkLimit, LIMITS } from '../../../domain/commands/limits.js'
import { counted, quoted } from '../../../domain/text/words.js'
import { formatOfFile, isBacklogFile } from '../../../domain/trackers/formats.js'
import type { TrackerFile } from '../../../domain/trackers/item.js'
import { reportText } from '../../../domain/trackers/report.js'
import { change } from '../door/live.js'
import { closeDialog, Dialog, FormDialog, openDialog } from '../parts/dialog.js'
import { Form, TextField, type Values } from '../parts/form.js'
import { Markdown } from '../parts/markdown.js'
import { tell } from '../parts/toasts.js'

export function ImportDialog({ parent }: { parent?: CreativeRow }): VNode {
  return (
    <FormDialog
      title={parent ? `Import under ${quoted(parent.title)}` : 'Import'}
      submit="Import"
      onSubmit={(values) => importInto(parent?.id ?? 0, values)}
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
        <span>Or the folder “backlog” of Backlog.md</span>
        <input
          type="file"
          name="folder"
          ref={(input) => input?.setAttribute('webkitdirectory', '')}
        />
      </label>
      <TextField
        name="group"
        label="Put it under a new task named"
        hint="Optional. It keeps a large tracker apart from the rest."
      />
    </FormDialog>
  )
}

async function importInto(place: number, values: Values): Promise<void> {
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

  const description = values.text('group').trim()
  if (description === '') return send(files, folder.length > 0, place)
  const { id } = await change('creative_create_service', {
    description,
    parent_id: place || undefined,
  })
  await send(files, folder.length > 0, id).catch(async (error: unknown) => {
    await change('creative_batch_service', { operations: [{ action: 'delete', id }] })
    throw error
  })
}

async function send(files: TrackerFile[], isFolder: boolean, parent_id: number): Promise<void> {
  const [first] = files
  if (first && !isFolder && !formatOfFile(first)) {
    const report = await change('creative_import_service', { markdown: first.content, parent_id })
    return tell(
      `Imported ${counted(report.task_count, 'task')} and ${counted(report.note_count, 'note')}.`,
    )
  }
  const report = await change('tracker_import', { files, parent_id })
  openDialog(
    <Dialog title="Imported">
      <Form submit="Done" onSubmit={async () => closeDialog()}>
        <Markdown text={reportText(report).replace(/[\\`*_[<&]/g, '\\$&')} />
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
