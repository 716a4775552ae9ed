import type { VNode } from 'preact'
import { LEVELS } from '../../../../domain/access/index.js'
import { change } from '../api/live.js'
import { useLive } from '../api/use-live.js'
import { useViewer } from '../api/viewer.js'
import { Dialog } from '../parts/dialog.js'
import { Form, SelectField, type Values } from '../parts/form.js'
import { Who } from '../parts/labels.js'
import { LEVEL_NAMES, LEVEL_OPTIONS } from '../team/levels.js'

export function ShareDialog({ id }: { id: number }): VNode {
  const { team, actor: me } = useViewer()
  const shares = useLive('creative_detail', { id }).answer?.shares ?? []
  const others = team
    .filter((actor) => actor.id !== me.id)
    .map((actor) => [String(actor.id), actor.name] as const)
  const share = (values: Values) =>
    change('creative_share', {
      id,
      actor: values.text('actor'),
      level: values.choice('level', LEVELS) ?? 'inherit',
    })

  return (
    <Dialog title={`Share #${id}`}>
      <p class="muted">A share applies to this Creative and all that is under it.</p>
      {shares.length === 0 ? (
        <p class="none">
          It has no shares of its own, so everyone has the access that they have above it.
        </p>
      ) : (
        <ul class="list" aria-label="Shares">
          {shares.map(({ actor, level }) => (
            <li key={actor}>
              <span class="grow">
                <Who name={actor} />
              </span>
              {LEVEL_NAMES[level]}
            </li>
          ))}
        </ul>
      )}
      <Form submit="Share" onSubmit={share}>
        <div class="pair">
          <SelectField name="actor" label="With" options={[...others, ['everyone', 'Everyone']]} />
          <SelectField
            name="level"
            label="Access"
            value="read"
            options={[...LEVEL_OPTIONS, ['inherit', 'Remove the share']]}
          />
        </div>
      </Form>
    </Dialog>
  )
}
