import './waiting.css'
import { CheckCheck } from 'lucide-preact'
import type { VNode } from 'preact'
import type { KindCount } from '../../../../domain/attention/index.js'
import { useLive } from '../api/use-live.js'
import { PageHead } from '../parts/page-head.js'
import { Paged } from '../parts/paged.js'
import { Empty, Pending } from '../parts/states.js'
import { ApprovalCard } from './approval-card.js'
import { ConnectionCard } from './connection-card.js'
import { DraftCard, VersionCard } from './draft-cards.js'
import { ItemCards } from './item-cards.js'
import { NotifySwitch } from './notifications.js'
import { QuestionCard } from './question-card.js'
import { useWaiting } from './use-waiting.js'

export function WaitingPage(): VNode {
  const { answer, refusal } = useWaiting()
  return (
    <div class="view">
      <PageHead title="Waiting for you">
        <NotifySwitch />
      </PageHead>
      <div class="scroller column" tabIndex={0} role="group" aria-label="What waits">
        {!answer && <Pending refusal={refusal} />}
        {answer?.count === 0 && (
          <Empty icon={CheckCheck} title="Nothing waits for you">
            <p>
              When an agent or a script needs your decision or fails, or someone mentions you, you
              find it here.
            </p>
          </Empty>
        )}
        {answer?.kinds.map(({ kind, heading, count, more }) => (
          <section key={kind} class="stack waiting">
            <h2>
              {heading} <span class="muted">{more ? `over ${count}` : count}</span>
            </h2>
            <Cards kind={kind} />
          </section>
        ))}
      </div>
    </div>
  )
}

/** A kind that is decided on this page has a list of its own, with all that its card shows. */
export function Cards({ kind }: Pick<KindCount, 'kind'>): VNode {
  switch (kind) {
    case 'approval':
      return (
        <Paged command="approval_list" args={{}} byHand>
          {({ approvals }) => approvals.map((one) => <ApprovalCard key={one.id} approval={one} />)}
        </Paged>
      )
    case 'question':
      return (
        <Paged command="question_list" args={{}} byHand>
          {({ questions }) =>
            questions.map((one) => <QuestionCard key={one.question} asked={one} />)
          }
        </Paged>
      )
    case 'skill_version':
      return (
        <Paged command="skill_versions" args={{ pending: true }} byHand>
          {({ versions }) =>
            versions.map((one) => <VersionCard key={`${one.name} ${one.version}`} version={one} />)
          }
        </Paged>
      )
    case 'skill_draft':
      return <Drafts />
    case 'connection':
      return <Connections />
    default:
      return <ItemCards kind={kind} />
  }
}

function Drafts(): VNode {
  const { answer, refusal } = useLive('skill_drafts', {})
  if (!answer) return <Pending refusal={refusal} />
  return (
    <>
      {answer.drafts.map((one) => (
        <DraftCard key={one.name} {...one} />
      ))}
    </>
  )
}

function Connections(): VNode {
  const { answer, refusal } = useLive('connection_list', {})
  if (!answer) return <Pending refusal={refusal} />

  const unready = answer.connections.filter((one) => one.credential === 'missing' || !one.enabled)
  return (
    <>
      {unready.map((one) => (
        <ConnectionCard key={one.name} connection={one} />
      ))}
    </>
  )
}
