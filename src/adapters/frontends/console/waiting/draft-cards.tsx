import { GraduationCap } from 'lucide-preact'
import type { ComponentChildren, VNode } from 'preact'
import { revealInvisible, type VersionPayload } from '../../../../domain/skills/index.js'
import { change } from '../api/live.js'
import { useLive } from '../api/use-live.js'
import { Button } from '../parts/button.js'
import { FormDialog, openDialog } from '../parts/dialog.js'
import { TextField } from '../parts/form.js'
import { useOnScreen } from '../parts/on-screen.js'
import { tell } from '../parts/toasts.js'
import { Compared } from './draft-comparison.js'
import { Review } from './draft-review.js'

/** A draft in the quarantine folder. */
export function DraftCard({ name, problem }: { name: string; problem?: string }): VNode {
  const [element, isShown] = useOnScreen<HTMLDivElement>(true)
  const live = { paused: !isShown }
  const { answer: review, refusal } = useLive('skill_review', problem ? undefined : { name }, live)
  const comparison = useLive('skill_compare', { name }, live).answer
  const fault = problem ?? refusal?.message

  const promote = async (digest: string): Promise<void> => {
    const { path } = await change('skill_promote', { name, digest })
    tell(`Promoted ${name}. Agents are served ${path}.`)
  }
  const discard = (
    <Button
      onClick={() =>
        askWhy('Discard', name, 'The draft is deleted for good.', (reason) =>
          change('skill_discard', { name, reason }),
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
            {comparison && <Compared comparison={comparison} />}
            <p class="notice fault">{fault}</p>
            <div class="actions">{discard}</div>
          </>
        )}
        {!fault && review && comparison && (
          <Review
            {...review}
            comparison={comparison}
            stamp={review.digest}
            promote={() => promote(review.digest)}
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
  const [element, isShown] = useOnScreen<HTMLDivElement>(true)
  const { answer, refusal } = useLive('skill_version', which, { paused: true })
  const comparison = useLive('skill_compare', which, { paused: !isShown }).answer

  const promote = async (stamp: string): Promise<void> => {
    if (state === 'draft') {
      const { verdict } = await change('skill_evaluate', which)
      if (!verdict?.passed)
        throw new Error(
          `${name} failed its evaluation, and is rejected. ${verdict?.findings.join(' ')}`,
        )
    }
    if (state !== 'staged') await change('skill_stage', which)
    const { serving } = await change('skill_activate', { ...which, stamp })
    tell(`Promoted ${name}. ${serving}`)
  }
  const reject = (): void =>
    askWhy('Reject', `version ${version} of ${name}`, 'It is never served.', (reason) =>
      change('skill_reject', { ...which, reason }),
    )

  return (
    <div ref={element}>
      <Card
        name={name}
        about={
          <>
            Version {version}, by <bdi>{owner}</bdi>
          </>
        }
      >
        {refusal && <p class="notice fault">{refusal.message}</p>}
        {answer && comparison && (
          <Review
            {...answer}
            text={`${revealInvisible(answer.description)}\n\n${answer.body}`}
            stamp={version}
            comparison={comparison}
            promote={() => promote(comparison.stamp)}
          >
            <Button onClick={reject}>Reject</Button>
          </Review>
        )}
      </Card>
    </div>
  )
}

function askWhy(
  verb: string,
  draft: string,
  consequence: string,
  decide: (reason: string | undefined) => Promise<unknown>,
): void {
  openDialog(
    <FormDialog
      title={`${verb} ${draft}?`}
      submit={verb}
      isDangerous
      onSubmit={(values) => decide(values.text('why') || undefined)}
    >
      <p>{consequence}</p>
      <TextField name="why" label="Why" hint="The agent that drafted it reads this." />
    </FormDialog>,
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
          <small>{about}</small>
        </div>
      </header>
      {children}
    </article>
  )
}
