import { Plus, X } from 'lucide-preact'
import type { ComponentChildren, VNode } from 'preact'
import type { CreativeDetail } from '../../../../domain/planning/index.js'
import { useViewer } from '../api/viewer.js'
import { CostText } from '../attempts/cost.js'
import { Button } from '../parts/button.js'
import { closeAfter, Dialog, FormDialog, openDialog } from '../parts/dialog.js'
import { OptionList, type Options, TextField } from '../parts/form.js'
import { ActorName, nameText, Pill, When } from '../parts/labels.js'
import { attempt } from '../parts/toasts.js'
import { linkTo } from '../route.js'
import { retag, takeOver, update } from './actions.js'
import { HostData } from './host-data.js'
import { canBlock } from './kin.js'
import { mayEdit, Mention, PRIORITIES, Progress, STATES } from './marks.js'
import { Picker } from './picker.js'

interface Props {
  readonly creative: CreativeDetail
}

export function Properties({ creative }: Props): VNode {
  const { id, state, hold, blocks } = creative
  const isEditable = mayEdit(creative)
  const isWork = !creative.note
  const { operator } = useViewer().actor
  return (
    <dl class="properties">
      <dt>State</dt>
      <dd>
        <Pill tone={STATES[state].tone}>{STATES[state].name}</Pill>
        {!creative.leaf && <Progress row={creative} />}
        <Completion creative={creative} />
        {state === 'blocked' && !creative.open_blockers && (
          <span class="muted">by a parent{!operator && ', or by something hidden from you'}</span>
        )}
        {state === 'archived' && !creative.archived && (
          <span class="muted">
            {creative.origin_id === null ? 'with a parent' : 'at its origin'}
          </span>
        )}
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
      {isWork && <Assignee creative={creative} />}
      {isWork && (
        <Choice
          label="Priority"
          options={PRIORITIES}
          value={String(creative.priority)}
          onChoose={isEditable && ((value) => update(id, { priority: Number(value) }))}
        />
      )}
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
      {creative.cost && (
        <>
          <dt>Cost</dt>
          <dd>
            <CostText cost={creative.cost} />
          </dd>
        </>
      )}
      <HostData creative={creative} />
    </dl>
  )
}

function Completion({
  creative: { completed_by, completed_at, approved_by },
}: Props): VNode | null {
  if (!completed_by || !completed_at) return null
  return (
    <span class="muted">
      by <ActorName name={completed_by} />, <When time={completed_at} />
      {approved_by && (
        <>
          ; approved by <ActorName name={approved_by} />
        </>
      )}
    </span>
  )
}

function Assignee({ creative }: Props): VNode {
  const { id, version, assignee, assignable = [] } = creative
  const { team, isTeamCut, actor: me } = useViewer()
  const options: Options = [
    ['none', 'Nobody'],
    ...team
      .filter((actor) => assignable.includes(actor.id) || actor.name === assignee)
      .map((actor) => [String(actor.id), nameText(actor)] as const),
  ]
  const holder = team.find(({ name }) => name === assignee)
  // A private agent, or one who has left, may have it and be in no list.
  const unlisted: Options = assignee !== undefined && !holder ? [['unlisted', assignee]] : []
  const assign = (value: string): Promise<void> =>
    assignee !== undefined && [String(me.id), me.name].includes(value)
      ? takeOver(id, version)
      : update(id, { assignee: value })
  const byName = (
    <FormDialog
      title="Assign"
      submit="Assign"
      onSubmit={(values) => assign(values.text('name').trim())}
    >
      <TextField
        name="name"
        label="Name"
        hint="The list holds only the first of a team this large."
        required
      />
    </FormDialog>
  )
  return (
    <Choice
      label="Assignee"
      options={[...options, ...unlisted]}
      value={assignee === undefined ? 'none' : String(holder?.id ?? 'unlisted')}
      onChoose={mayEdit(creative) && assign}
    >
      {isTeamCut && mayEdit(creative) && (
        <Button look="quiet" onClick={() => openDialog(byName)}>
          Assign by name
        </Button>
      )}
    </Choice>
  )
}

interface ChoiceProps {
  readonly label: string
  readonly options: Options
  readonly value: string
  /** Without it, the value is only shown. */
  readonly onChoose: ((value: string) => Promise<void>) | false
  readonly children?: ComponentChildren
}

function Choice({ label, options, value, onChoose, children }: ChoiceProps): VNode {
  return (
    <>
      <dt>{label}</dt>
      <dd>
        {onChoose ? (
          <select
            aria-label={label}
            value={value}
            onChange={({ currentTarget }) =>
              void attempt(() =>
                onChoose(currentTarget.value).catch((error: unknown) => {
                  currentTarget.value = value
                  throw error
                }),
              )
            }
          >
            <OptionList options={options} />
          </select>
        ) : (
          <bdi>{options.find(([option]) => option === value)?.[1]}</bdi>
        )}
        {children}
      </dd>
    </>
  )
}

function Tags({ creative }: Props): VNode {
  const { id, tags } = creative
  const isEditable = mayEdit(creative)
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
        <span key={tag} class="removable">
          <a class="tag" href={linkTo('search', null, { tag })}>
            {tag}
          </a>
          {isEditable && (
            <Button
              icon={X}
              look="quiet"
              label={`Remove the tag ${tag}`}
              onClick={() => update(id, { remove_tags: [tag] })}
            />
          )}
        </span>
      ))}
      {isEditable ? (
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
  const { id, blockers } = creative
  const isEditable = mayEdit(creative)
  const dialog = (
    <Dialog title="What has to be finished first?">
      <Picker
        suits={(other) => canBlock(other, creative)}
        onPick={(other) => closeAfter(() => update(id, { add_blockers: [other] }))}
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
              onClick={() => update(id, { remove_blockers: [row.id] })}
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
