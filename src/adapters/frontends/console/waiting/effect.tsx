import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { ACTION_WORDS, type ChangePayload, fieldText } from '../../../../domain/approvals/index.js'
import { counted } from '../../../../domain/core/index.js'
import { revealInvisible } from '../../../../domain/skills/index.js'
import type { Answer } from '../api/calls.js'
import { useLive } from '../api/use-live.js'
import { Diff } from '../parts/diff.js'
import { More } from '../parts/paged.js'
import { Pending } from '../parts/states.js'

/** An effect of up to so many changes is open from the start. */
const FEW = 12

type Page = Answer<'approval_effect'>

/** All that a parked call does, from its first page on. */
export function Effect({ first }: { first: Page }): VNode {
  const { changes, next, warnings = [] } = first
  const [isOpen, setOpen] = useState(!next && changes.length <= FEW)
  return (
    <>
      {warnings.map((warning) => (
        <p key={warning} class="notice warning" role="alert">
          {warning}
        </p>
      ))}
      {changes.length > 0 && (
        <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
          <summary>
            The whole effect: {next && 'more than '}
            {counted(changes.length, 'change')}
          </summary>
          {isOpen && <Changes page={first} />}
        </details>
      )}
    </>
  )
}

/** Unlike a list that changes, a later page is loaded once. */
function Changes({ page: { id, changes, next } }: { page: Page }): VNode {
  const [wantsMore, setWantsMore] = useState(false)
  const later = useLive(
    'approval_effect',
    wantsMore ? { ...next?.[0]?.arguments, id } : undefined,
    { paused: true },
  )
  return (
    <>
      <ul class="effect">
        {changes.map((change) => (
          <Change change={change} />
        ))}
      </ul>
      {next && !wantsMore && (
        <More byHand text="Show more changes" onWanted={() => setWantsMore(true)} />
      )}
      {wantsMore &&
        (later.answer ? <Changes page={later.answer} /> : <Pending refusal={later.refusal} />)}
    </>
  )
}

function Change({ change: { action, subject, fields, text } }: { change: ChangePayload }): VNode {
  return (
    <li>
      <p>
        <strong>{ACTION_WORDS[action]}</strong> <bdi>{revealInvisible(subject)}</bdi>
      </p>
      {fields.map((field) => (
        <small key={field.name}>{revealInvisible(fieldText(field))}</small>
      ))}
      {text && <Diff {...text} />}
    </li>
  )
}
