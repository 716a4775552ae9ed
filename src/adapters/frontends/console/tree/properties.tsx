import { Plus, X } from 'lucide-preact'
import type { VNode } from 'preact'
import type { CreativeDetail } from '../../../../domain/planning/index.js'
import { useViewer } from '../api/viewer.js'
import { Button } from '../parts/button.js'
import { closeDialog, Dialog, FormDialog, openDialog } from '../parts/dialog.js'
import { OptionList, type Options, TextField } from '../parts/form.js'
import { Pill } from '../parts/labels.js'
import { attempt } from '../parts/toasts.js'
import { linkTo } from '../route.js'
import { type Changes, retag, update } from './actions.js'
import { mayEdit, Mention, PRIORITIES, Progress, STATES } from './marks.js'
import { Picker } from './picker.js'

interface Props {
  readonly creative: CreativeDetail
}

export function Properties({ creative }: Props): VNode {
  const { id, state, hold, blocks } = creative
  const { team, former } = useViewer()
  const isEditable = mayEdit(creative)
  const isWork = state !== 'note'
  const assignee = [...team, ...former].find(({ name }) => name === creative.assignee)
  const offered = assignee?.deactivated_at ? [...team, assignee] : team
  const assignees: Options = [
    ['none', 'Nobody'],
    ...offered.map(({ id: actor, name }) => [String(actor), name] as const),
  ]

  const choice = (
    label: string,
    options: Options,
    value: string,
    changes: (value: string) => Changes,
  ): VNode => (
    <>
      <dt>{label}</dt>
      <dd>
        <select
          aria-label={label}
          value={value}
          disabled={!isEditable}
          onChange={({ currentTarget }) =>
            void attempt(() =>
              update(id, changes(currentTarget.value)).catch((error: unknown) => {
                currentTarget.value = value
                throw error
              }),
            )
          }
        >
          <OptionList options={options} />
        </select>
      </dd>
    </>
  )
  return (
    <dl class="properties">
      <dt>State</dt>
      <dd>
        <Pill tone={STATES[state].tone}>{STATES[state].name}</Pill>
        {!creative.leaf && <Progress row={creative} />}
        {state === 'blocked' && !creative.open_blockers && <span class="muted">by a parent</span>}
        {hold && <span dir="auto">{hold}</span>}
        {isEditable && hold && (
          <Button look="quiet" onClick={() => update(id, { hold: '' })}>
            End the hold
          </Button>
        )}
        {isEditable && !hold && isWork && state !== 'done' && (
          <Button look="quiet" onClick={() => openDialog(<HoldDialog id={id} />)}>
            Put on hold
          </Button>
        )}
      </dd>
      {isWork &&
        choice('Assignee', assignees, String(assignee?.id ?? 'none'), (value) => ({
          assignee: value,
        }))}
      {isWork &&
        choice('Priority', PRIORITIES, String(creative.priority), (value) => ({
          priority: Number(value),
        }))}
      <dt>Tags</dt>
      <dd>
        <Tags creative={creative} />
      </dd>
      {isWork && (
        <>
          <dt>Waits for</dt>
          <dd>
            <Blockers creative={creative} />
          </dd>
        </>
      )}
      {blocks.length > 0 && (
        <>
          <dt>Blocks</dt>
          <dd>
            {blocks.map((row) => (
              <div key={row.id} class="line">
                <Mention row={row} />
              </div>
            ))}
            {creative.blocks_truncated && <a href={linkTo('blockers', id)}>And more</a>}
          </dd>
        </>
      )}
    </dl>
  )
}

function Tags({ creative }: Props): VNode {
  const { tags } = creative
  const dialog = (
    <FormDialog
      title="Tags"
      submit="Save"
      onSubmit={(values) => retag(creative, values.text('tags'))}
    >
      <TextField name="tags" label="Tags" hint="With commas between them" value={tags.join(', ')} />
    </FormDialog>
  )
  return (
    <>
      {tags.map((tag) => (
        <a key={tag} class="tag" href={linkTo('search', null, { tag })}>
          {tag}
        </a>
      ))}
      {mayEdit(creative) ? (
        <Button
          icon={Plus}
          look="quiet"
          label="Change the tags"
          onClick={() => openDialog(dialog)}
        />
      ) : (
        tags.length === 0 && <span class="muted">None</span>
      )}
    </>
  )
}

function Blockers({ creative }: Props): VNode {
  const { id, blockers, blocked_by = [] } = creative
  const isEditable = mayEdit(creative)
  const dialog = (
    <Dialog title="What has to be finished first?">
      <Picker
        except={[id, ...blocked_by]}
        onPick={(other) => update(id, { blocked_by: [...blocked_by, other] }).then(closeDialog)}
      />
    </Dialog>
  )
  return (
    <>
      {blockers.map((row) => (
        <div key={row.id} class="line">
          <Mention row={row} />
          {isEditable && (
            <Button
              icon={X}
              look="quiet"
              label={`Stop waiting for ${row.title}`}
              onClick={() =>
                update(id, { blocked_by: blocked_by.filter((other) => other !== row.id).join(',') })
              }
            />
          )}
        </div>
      ))}
      {isEditable ? (
        <Button icon={Plus} look="quiet" label="Add a blocker" onClick={() => openDialog(dialog)} />
      ) : (
        blockers.length === 0 && <span class="muted">Nothing</span>
      )}
    </>
  )
}

function HoldDialog({ id }: { id: number }): VNode {
  return (
    <FormDialog
      title="Put on hold"
      submit="Hold"
      onSubmit={(values) => update(id, { hold: values.text('why') })}
    >
      <TextField
        name="why"
        label="Why it waits"
        hint="Nobody is offered it, or anything under it, until the hold ends."
        required
      />
    </FormDialog>
  )
}
