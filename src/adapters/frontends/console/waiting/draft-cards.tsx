import { Check, GraduationCap } from 'lucide-preact'
import type { ComponentChildren, VNode } from 'preact'
import { RANGES, unique } from '../../../../domain/core/index.js'
import { revealInvisible, type VersionPayload } from '../../../../domain/skills/index.js'
import { change } from '../api/live.js'
import { useLive } from '../api/use-live.js'
import { Button } from '../parts/button.js'
import { confirmFirst } from '../parts/dialog.js'
import { Pill } from '../parts/labels.js'
import { useOnScreen } from '../parts/on-screen.js'
import { useChangeWarning } from '../parts/reviewed.js'
import { tell } from '../parts/toasts.js'

const LIKE_SHOWN = 3

interface Likeness {
  readonly similar_skills: readonly string[]
  readonly likely_duplicates: readonly string[]
}

/** A draft in the quarantine folder. */
export function DraftCard({ name, problem }: { name: string; problem?: string }): VNode {
  const [element, isShown] = useOnScreen<HTMLDivElement>(true)
  const { answer: review, refusal } = useLive('skill_review', problem ? undefined : { name }, {
    paused: !isShown,
  })
  const fault = problem ?? refusal?.message
  const discard = (
    <Button
      onClick={() =>
        confirmFirst(`Discard ${name}?`, 'The draft is deleted for good.', 'Discard', () =>
          change('skill_discard', { name }),
        )
      }
    >
      Discard
    </Button>
  )
  return (
    <div ref={element}>
      <Card name={name} about="In quarantine">
        {fault && (
          <>
            <p class="notice fault">{fault}</p>
            <div class="actions">{discard}</div>
          </>
        )}
        {review && (
          <Review
            {...review}
            stamp={review.digest}
            promote={() => change('skill_promote', { name, digest: review.digest })}
          >
            {discard}
          </Review>
        )}
      </Card>
    </div>
  )
}

/** A draft in the store, as an agent's is that came through the server. */
export function VersionCard({
  version: { name, version, owner, state },
}: {
  version: VersionPayload
}): VNode {
  const which = { name, version }
  const { answer, refusal } = useLive('skill_version', which, { paused: true })
  const promote = async (): Promise<void> => {
    if (state === 'draft') {
      const { verdict } = await change('skill_evaluate', which)
      if (!verdict?.passed)
        throw new Error(
          `${name} failed its evaluation, and is rejected. ${verdict?.findings.join(' ')}`,
        )
    }
    if (state !== 'staged') await change('skill_stage', which)
    await change('skill_activate', which)
  }
  return (
    <Card
      name={name}
      about={
        <>
          Version {version}, by <bdi>{owner}</bdi>
        </>
      }
    >
      {refusal && <p class="notice fault">{refusal.message}</p>}
      {answer && (
        <Review
          {...answer}
          text={`${revealInvisible(answer.description)}\n\n${answer.body}`}
          stamp={version}
          replaces={version > 1}
          promote={promote}
        >
          <Button onClick={() => change('skill_reject', which)}>Reject</Button>
        </Review>
      )}
    </Card>
  )
}

function Card({
  name,
  about,
  children,
}: {
  name: string
  about: ComponentChildren
  children: ComponentChildren
}): VNode {
  return (
    <article class="card decision" aria-label={`Draft ${name}`}>
      <header>
        <span class="badge">
          <GraduationCap size={18} />
        </span>
        <div class="grow">
          <h3>{name}</h3>
          <small>{about} · once promoted, every agent can load it</small>
        </div>
      </header>
      {children}
    </article>
  )
}

interface ReviewProps extends Likeness {
  readonly name: string
  /** Shown as it is stored, since rendered Markdown can hide words that a model reads. */
  readonly text: string
  readonly stamp: string | number
  readonly replaces?: boolean
  readonly promote: () => Promise<unknown>
  readonly children: ComponentChildren
}

function Review({
  name,
  text,
  stamp,
  replaces,
  likely_duplicates,
  similar_skills,
  promote,
  children,
}: ReviewProps): VNode {
  const warning = useChangeWarning(stamp)
  const alike = unique([...likely_duplicates, ...similar_skills])
  return (
    <>
      <div class="compare">
        <div>
          <h4>The draft</h4>
          <pre>{text}</pre>
        </div>
        {(alike.length > 0 || replaces) && (
          <div>
            {replaces && <Served name={name} label="it replaces this" />}
            {alike.slice(0, LIKE_SHOWN).map((other) => (
              <Served
                key={other}
                name={other}
                label={likely_duplicates.includes(other) ? 'likely a duplicate' : 'similar'}
              />
            ))}
            {alike.length > LIKE_SHOWN && (
              <p class="muted">Also similar: {alike.slice(LIKE_SHOWN).join(', ')}</p>
            )}
          </div>
        )}
      </div>
      {alike.length === 0 && <p class="muted">No other skill is similar.</p>}
      {warning}
      <div class="actions">
        <Button
          icon={Check}
          look="primary"
          disabled={warning !== undefined}
          onClick={() => promote().then(() => tell(`Promoted ${name}.`))}
        >
          Promote
        </Button>
        {children}
      </div>
    </>
  )
}

function Served({ name, label }: { name: string; label: string }): VNode | null {
  const text = useLive('Skill', { name, max_chars: RANGES.maxChars.most }, { paused: true }).answer
  const description = useLive('skill_list', {}, { paused: true }).answer?.skills.find(
    (skill) => skill.name === name,
  )?.description
  if (text === undefined) return null
  return (
    <>
      <h4>
        {name} <Pill tone="amber">{label}</Pill>
      </h4>
      <pre>
        {description && `${description}\n\n`}
        {text}
      </pre>
    </>
  )
}
