import type { VNode } from 'preact'
import { useMemo, useRef, useState } from 'preact/hooks'
import type { CreativeDetail } from '../../../../domain/planning/index.js'
import { PleachError } from '../../../../ports/index.js'
import { call } from '../api/calls.js'
import { Button } from '../parts/button.js'
import { closeDialog, FormDialog, openDialog } from '../parts/dialog.js'
import { Diff } from '../parts/diff.js'
import { CheckField, TextField, type Values } from '../parts/form.js'
import { tell } from '../parts/toasts.js'
import { type Changes, update } from './actions.js'
import { NOTE } from './add-dialog.js'
import { combine } from './combine.js'

/** Another's edit of the text in the meantime. A claim or a new tag is no clash. */
interface Clash {
  readonly theirs: string
  readonly writer: string
}

interface Props {
  readonly creative: CreativeDetail
  /** What was typed before, if the dialog is opened again. */
  readonly draft?: string
}

export function EditDialog({ creative, draft }: Props): VNode {
  const { id, note } = creative
  /** The stored text that what is typed builds on. */
  const [base, setBase] = useState(asTyped(creative.description))
  const [mine, setMine] = useState(draft ?? base)
  const [clash, setClash] = useState<Clash | undefined>(undefined)
  const editor = useRef<HTMLDivElement>(null)

  const saveText = async (text: string, others: Changes): Promise<void> => {
    const { description, version } = await call('creative_detail', { id })
    const stored = asTyped(description)
    if (stored !== text && stored !== (clash?.theirs ?? base)) {
      setClash({ theirs: stored, writer: await lastWriter(id) })
      throw new Error('Nothing is saved yet. Choose which text stays.')
    }

    await update(id, { ...others, description: text, if_version: version }).catch(
      async (error: unknown) => {
        const isConflict = error instanceof PleachError && error.code === 'conflict'
        if (!isConflict || (await call('creative_detail', { id })).version === version) throw error
        return saveText(text, others)
      },
    )
  }
  const save = async (values: Values): Promise<void> => {
    const text = values.text('description')
    const isNoteChanged = !creative.inbox && values.isOn('note') !== note
    const others = isNoteChanged ? { note: !note } : {}
    if (clash || text !== base) await saveText(text, others)
    else if (isNoteChanged) await update(id, others)
  }

  const keepTheirs = (): void => {
    closeDialog()
    const again = <EditDialog creative={{ ...creative, description: base }} draft={mine} />
    tell('Kept their text.', async () => openDialog(again))
  }
  const goOnWith = (combined: string, theirs: string): void => {
    const area = editor.current?.querySelector('textarea')
    if (!area) return
    area.value = combined
    area.dispatchEvent(new Event('input', { bubbles: true }))
    area.focus()
    setBase(theirs)
    setClash(undefined)
  }

  return (
    <FormDialog
      title={`Edit #${id}`}
      submit={clash ? 'Replace it with mine' : 'Save'}
      onSubmit={save}
    >
      <div
        ref={editor}
        onInput={({ target }) => target instanceof HTMLTextAreaElement && setMine(target.value)}
      >
        <TextField
          name="description"
          label="Description"
          hint="Markdown. The first line is the title."
          value={draft ?? creative.description}
          rows={clash ? 6 : 14}
          required
        />
      </div>
      {!creative.inbox && <CheckField {...NOTE} isOn={note} />}
      {clash && (
        <Choice
          {...clash}
          base={base}
          mine={mine}
          onKeep={keepTheirs}
          onCombine={(combined) => goOnWith(combined, clash.theirs)}
        />
      )}
    </FormDialog>
  )
}

interface ChoiceProps extends Clash {
  readonly base: string
  readonly mine: string
  readonly onKeep: () => void
  readonly onCombine: (combined: string) => void
}

function Choice({ theirs, writer, base, mine, onKeep, onCombine }: ChoiceProps): VNode {
  const combined = useMemo(() => combine(base, theirs, mine), [base, theirs, mine])
  return (
    <section class="comparison" aria-label="Their text">
      <h3>
        <bdi>{writer}</bdi> changed this text while you edited it
      </h3>
      <pre class="tall" tabIndex={0}>
        {theirs}
      </pre>
      <h3>What yours would change in theirs</h3>
      <Diff before={theirs} after={mine} />
      <div class="actions">
        {combined !== undefined && (
          <Button onClick={() => onCombine(combined)}>Combine the two</Button>
        )}
        <Button onClick={onKeep}>Keep theirs</Button>
      </div>
    </section>
  )
}

async function lastWriter(id: number): Promise<string> {
  const { history } = await call('creative_history', { id, include_text: false })
  return history.find((entry) => entry.description_replaced)?.actor ?? 'Someone'
}

/** A text area gives every line end as `\n`. */
function asTyped(text: string): string {
  return text.replace(/\r\n?/g, '\n')
}
