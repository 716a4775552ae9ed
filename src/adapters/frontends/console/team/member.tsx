import { Eraser, Pencil, UserMinus } from 'lucide-preact'
import type { VNode } from 'preact'
import { OWNER_ID } from '../../../../domain/access/index.js'
import { change } from '../api/live.js'
import { type Actor, useMayOperate, useViewer } from '../api/viewer.js'
import { Button } from '../parts/button.js'
import { FormDialog, openDialog } from '../parts/dialog.js'
import { ActorName, Avatar, Pill, When } from '../parts/labels.js'
import { tell } from '../parts/toasts.js'
import { ActorDialog } from './actor-dialog.js'
import { DeactivateDialog } from './deactivate-dialog.js'
import { EraseDialog } from './erase-dialog.js'
import { LEVEL_NAMES } from './levels.js'

export function Member({ actor }: { actor: Actor }): VNode {
  const { name, kind, email, access, keywords, deactivated_at } = actor
  const facts = [
    kind === 'agent' ? 'Agent' : 'Person',
    !actor.name_only && LEVEL_NAMES[access],
    email,
    actor.external_id && `external id ${actor.external_id}`,
    actor.always && 'answers every message',
    keywords && `answers to ${keywords.join(', ')}`,
  ]
  return (
    <li class="member">
      <Avatar name={name} />
      <div class="grow">
        <strong>
          <ActorName name={name} actor={actor} />
        </strong>{' '}
        {actor.operator && <Pill tone="green">operator</Pill>}
        {actor.trusted && <Pill tone="amber">needs no approval</Pill>}{' '}
        {actor.private && <Pill>private</Pill>}
        {actor.erased && <Pill>erased</Pill>}
        <small>{facts.filter(Boolean).join(' · ')}</small>
        {deactivated_at && (
          <small>
            Deactivated <When time={deactivated_at} />
          </small>
        )}
      </div>
      {useMayOperate() && !actor.erased && <Controls actor={actor} />}
    </li>
  )
}

function Controls({ actor }: { actor: Actor }): VNode {
  const { id, name, kind, deactivated_at } = actor
  const staysActive = id === useViewer().actor.id || id === OWNER_ID
  return (
    <div class="controls">
      {deactivated_at && (
        <Button
          label={`Reactivate ${name}`}
          onClick={() => openDialog(<ReactivateDialog actor={actor} />)}
        >
          Reactivate
        </Button>
      )}
      {deactivated_at && kind === 'person' && (
        <Button
          icon={Eraser}
          look="quiet"
          label={`Erase ${name}`}
          onClick={() => openDialog(<EraseDialog actor={actor} />)}
        />
      )}
      {!deactivated_at && !staysActive && (
        <Button
          icon={UserMinus}
          look="quiet"
          label={`Deactivate ${name}`}
          onClick={() => openDialog(<DeactivateDialog actor={actor} />)}
        />
      )}
      <Button
        icon={Pencil}
        look="quiet"
        label={`Edit ${name}`}
        onClick={() => openDialog(<ActorDialog kind={kind} actor={actor} />)}
      />
    </div>
  )
}

function ReactivateDialog({ actor: { id, name, operator, trusted } }: { actor: Actor }): VNode {
  const reactivate = async (): Promise<void> => {
    await change('actor_reactivate', { actor: id })
    tell(`Reactivated ${name}.`)
  }
  return (
    <FormDialog title={`Reactivate ${name}?`} submit="Reactivate" onSubmit={reactivate}>
      <p>
        <bdi>{name}</bdi> gets back the same access, shares and inbox
        {operator && ', and is an operator again'}
        {trusted && ', and again needs no approval'}.
      </p>
      <p>
        Roots and tasks stay with the successor. Tokens, sign-ins, schedules, triggers, pins and
        turns do not come back.
      </p>
    </FormDialog>
  )
}
