import { Check } from 'lucide-preact'
import type { ComponentChildren, VNode } from 'preact'
import { RANGES, unique } from '../../../../domain/core/index.js'
import { useLive } from '../api/use-live.js'
import { Button } from '../parts/button.js'
import { confirmFirst } from '../parts/dialog.js'
import { Pill } from '../parts/labels.js'
import { useChangeWarning } from '../parts/reviewed.js'
import { Compared, type Comparison } from './draft-comparison.js'

const LIKE_SHOWN = 3

interface ReviewProps {
  readonly similar_skills: readonly string[]
  readonly likely_duplicates: readonly string[]
  readonly name: string
  /** Shown as it is stored, since rendered Markdown can hide words that a model reads. */
  readonly text: string
  readonly stamp: string | number
  readonly comparison: Comparison
  readonly promote: () => Promise<unknown>
  readonly children: ComponentChildren
}

/** A draft beside all that is like it, with what can be done to it. */
export function Review({
  name,
  text,
  stamp,
  comparison,
  likely_duplicates,
  similar_skills,
  promote,
  children,
}: ReviewProps): VNode {
  const warning = useChangeWarning(`${stamp} ${comparison.stamp}`)
  const { needs_force, summary, served, other_draft_count } = comparison
  const askFirst = (): void =>
    confirmFirst(`Promote ${name} anyway?`, summary, 'Promote anyway', promote)
  const alike = unique([...likely_duplicates, ...similar_skills])
  return (
    <>
      <div class="compare">
        <div>
          <h4>The draft</h4>
          <pre>{text}</pre>
        </div>
        {alike.length > 0 && (
          <div>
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
      <Compared comparison={comparison} />
      {alike.length + other_draft_count === 0 && !served && (
        <p class="muted">No other skill is similar.</p>
      )}
      {warning}
      <div class="actions">
        <Button
          icon={Check}
          look={needs_force ? undefined : 'primary'}
          disabled={warning !== undefined}
          onClick={needs_force ? askFirst : promote}
        >
          {needs_force ? 'Promote anyway' : 'Promote'}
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
