import '../attempts/attempts.css'
import './activity.css'
import type { VNode } from 'preact'
import type { Deed, DeedKind, TaskActivity } from '../../../../domain/activity/index.js'
import { type Tone, When } from '../parts/labels.js'
import { Title } from '../parts/markdown.js'
import { linkTo } from '../route.js'
import { OpenLink } from '../tree/open-link.js'

const TONES: Partial<Record<DeedKind, Tone>> = {
  done: 'green',
  decision: 'blue',
  setback: 'red',
  said: 'amber',
}

export function TaskDeeds({ task }: { task: TaskActivity }): VNode {
  const { id, title, deleted, deeds } = task
  return (
    <article class="card deeds" aria-label={title}>
      <h2>
        {id === null || deleted ? (
          <Title text={title} />
        ) : (
          <OpenLink class="title" id={id}>
            <Title text={title} />
          </OpenLink>
        )}{' '}
        {id !== null && <span class="id">#{id}</span>}{' '}
        {deleted && (
          <a class="small" href={linkTo('trash')}>
            in the trash
          </a>
        )}
      </h2>
      <ul class="timeline">
        {deeds.map((deed, at) => (
          <DeedLine key={`${deed.seq} ${at}`} deed={deed} />
        ))}
      </ul>
    </article>
  )
}

function DeedLine({ deed }: { deed: Deed }): VNode {
  const { kind, text, quote, at, topic_id, message_id } = deed
  return (
    <li class={TONES[kind] ?? 'plain'}>
      <span class="grow">
        {topic_id ? (
          <a href={linkTo('topics', topic_id, { at: message_id })}>
            <bdi>{text}</bdi>
          </a>
        ) : (
          <bdi>{text}</bdi>
        )}
      </span>
      <When time={at} />
      {quote && (
        <q class="said" dir="auto">
          {quote}
        </q>
      )}
    </li>
  )
}
