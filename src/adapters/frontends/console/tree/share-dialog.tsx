import { X } from 'lucide-preact'
import type { VNode } from 'preact'
import { isGuest, LEVELS } from '../../../../domain/access/index.js'
import type { Answer } from '../api/calls.js'
import { change } from '../api/live.js'
import { useLive } from '../api/use-live.js'
import { useViewer } from '../api/viewer.js'
import { Button } from '../parts/button.js'
import { Dialog, markSent } from '../parts/dialog.js'
import { Form, SelectField, TextField, type Values } from '../parts/form.js'
import { nameText, Pill, Who } from '../parts/labels.js'
import { Pending } from '../parts/states.js'
import { LEVEL_NAMES, LEVEL_OPTIONS } from '../team/levels.js'

type Share = NonNullable<Answer<'creative_detail'>['shares']>[number]

export function ShareDialog({ id }: { id: number }): VNode {
  const { answer, refusal } = useLive('creative_detail', { id })
  const { owner, shares } = answer ?? {}
  return (
    <Dialog title={`Share #${id}`}>
      {!answer && <Pending refusal={refusal} />}
      {answer && !shares && (
        <p class="none">Sharing needs admin access, which you have lost here.</p>
      )}
      {owner && shares && (
        <>
          <p class="muted">A share applies to this Creative and all that is under it.</p>
          <ul class="list" aria-label="Shares">
            <li>
              <span class="grow">
                <Who name={owner} />
              </span>
              Owner
            </li>
            {shares.map((share) => (
              <ShareLine key={share.actor} id={id} share={share} />
            ))}
          </ul>
          {shares.length === 0 && (
            <p class="none">
              It has no shares of its own, so everyone has the access that they have above it.
            </p>
          )}
          <ShareForm id={id} owner={owner} shares={shares} />
        </>
      )}
    </Dialog>
  )
}

function ShareLine({ id, share: { actor, level } }: { id: number; share: Share }): VNode {
  const hasLeft = useViewer().former.some(({ name }) => name === actor)
  return (
    <li class="member">
      <span class="grow">
        <Who name={actor} /> {hasLeft && <Pill>deactivated</Pill>}
      </span>
      <span class="controls">
        {LEVEL_NAMES[level]}
        <Button
          icon={X}
          look="quiet"
          label={`Remove the share of ${actor}`}
          onClick={() => change('creative_share', { id, actor, level: 'inherit' })}
        />
      </span>
    </li>
  )
}

interface FormProps {
  readonly id: number
  readonly owner: string
  readonly shares: readonly Share[]
}

function ShareForm({ id, owner, shares }: FormProps): VNode {
  const { team, isTeamCut, actor: me } = useViewer()
  // A share replaces the one before it, so the choice says who has one.
  const option = (name: string, label = name) => {
    const held = shares.find(({ actor }) => actor === name)
    return [name, held ? `${label} (has ${LEVEL_NAMES[held.level]})` : label] as const
  }
  const others = team.filter(({ name }) => name !== me.name && name !== owner)
  const share = async (values: Values): Promise<void> => {
    await change('creative_share', {
      id,
      actor: values.text('actor'),
      level: values.choice('level', LEVELS) ?? 'read',
    })
    markSent()
  }

  return (
    <Form submit="Share" onSubmit={share}>
      <div class="pair">
        {isGuest(me) || isTeamCut ? (
          <TextField name="actor" label="With" hint="A name, or everyone" required />
        ) : (
          <SelectField
            name="actor"
            label="With"
            options={[
              ...others.map((one) => option(one.name, nameText(one))),
              option('everyone', 'Everyone'),
            ]}
          />
        )}
        <SelectField name="level" label="Access" value="read" options={LEVEL_OPTIONS} />
      </div>
    </Form>
  )
}
