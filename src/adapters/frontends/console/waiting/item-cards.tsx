import { AtSign, Bell, CircleAlert, FileDiff, type LucideIcon } from 'lucide-preact'
import type { VNode } from 'preact'
import type { ListedItem } from '../../../../domain/attention/index.js'
import { change } from '../api/live.js'
import { useViewer } from '../api/viewer.js'
import { RetryButton } from '../attempts/steering.js'
import { Button } from '../parts/button.js'
import { confirmFirst } from '../parts/dialog.js'
import { When } from '../parts/labels.js'
import { Paged } from '../parts/paged.js'
import { linkTo, linkToTask } from '../route.js'

const ICONS: Partial<Record<string, LucideIcon>> = { mention: AtSign, review: FileDiff }

/** The plain cards, which suit any kind: what it is, where to look, and a way to dismiss a notice. */
export function ItemCards({ kind }: { kind: string }): VNode {
  const mayAct = useViewer().scope === 'full'
  return (
    <Paged command="attention_list" args={{ kind }} byHand>
      {({ items }) => {
        const keys = items.filter((item) => item.dismissible).map(({ key }) => key)
        return (
          <>
            {items.map((item) => (
              <ItemCard key={item.key} item={item} mayAct={mayAct} />
            ))}
            {mayAct && keys.length > 1 && (
              <div class="actions">
                <Button look="quiet" onClick={() => change('attention_dismiss', { keys })}>
                  Dismiss these {keys.length}
                </Button>
              </div>
            )}
          </>
        )
      }}
    </Paged>
  )
}

function ItemCard({ item, mayAct }: { item: ListedItem; mayAct: boolean }): VNode {
  const { key, kind, title, detail, since, about = {}, dismissible } = item
  const { run, topic_id, message_id, creative_id, turn } = about
  const Icon = ICONS[kind] ?? (dismissible ? Bell : CircleAlert)
  const cancel = (): void =>
    confirmFirst(
      `Cancel turn ${turn}?`,
      'Its messages will not be answered.',
      'Cancel the turn',
      () => change('task_cancel', { task_id: turn }),
    )

  return (
    <article class="card decision" aria-label={title}>
      <header>
        <span class="badge">
          <Icon size={18} />
        </span>
        <div class="grow">
          <h3 dir="auto">{title}</h3>
          {since && (
            <small>
              <When time={since} />
            </small>
          )}
        </div>
      </header>
      {detail && (
        <p class="detail" dir="auto">
          {detail}
        </p>
      )}
      <div class="actions">
        {kind === 'review' && (
          <a class="button primary" href={linkTo('review', creative_id)}>
            Review
          </a>
        )}
        {mayAct && kind === 'failed_attempt' && creative_id && (
          <RetryButton id={creative_id} attempt={Number(key.split(':')[1])} />
        )}
        {run && (
          <a class="button" href={linkTo('runs', run)}>
            Open the run
          </a>
        )}
        {topic_id && (
          <a class="button" href={linkTo('topics', topic_id, { at: message_id })}>
            Open the topic
          </a>
        )}
        {creative_id && (
          <a class="button" href={linkToTask(creative_id)}>
            Open #{creative_id}
          </a>
        )}
        {mayAct && kind === 'untaken_turn' && <Button onClick={cancel}>Cancel the turn</Button>}
        {mayAct && dismissible && (
          <Button look="quiet" onClick={() => change('attention_dismiss', { keys: key })}>
            Dismiss
          </Button>
        )}
      </div>
    </article>
  )
}
