import './waiting.css'
import { CheckCheck } from 'lucide-preact'
import type { VNode } from 'preact'
import { PageHead } from '../parts/page-head.js'
import { Empty, Pending } from '../parts/states.js'
import { ApprovalCard } from './approval-card.js'
import { ConnectionCard } from './connection-card.js'
import { DraftCard, VersionCard } from './draft-cards.js'
import { QuestionCard } from './question-card.js'
import { useWaiting } from './use-waiting.js'

export function WaitingPage(): VNode {
  const { isLoaded, count, hasMore, approvals, questions, drafts, versions, connections } =
    useWaiting()
  const sections = {
    Approvals: approvals.map((one) => <ApprovalCard key={one.id} approval={one} />),
    Questions: questions.map((one) => (
      <QuestionCard key={`${one.run} ${one.question}`} question={one} />
    )),
    Connections: connections.map((one) => <ConnectionCard key={one.name} connection={one} />),
    'Skill drafts': [
      ...drafts.map((one) => <DraftCard key={one.name} {...one} />),
      ...versions.map((one) => <VersionCard key={`${one.name} ${one.version}`} version={one} />),
    ],
  }
  return (
    <div class="view">
      <PageHead title="Waiting for you" />
      <div class="scroller column">
        {count === 0 && !isLoaded && <Pending />}
        {count === 0 && isLoaded && (
          <Empty icon={CheckCheck} title="Nothing waits for you">
            <p>
              When an agent sends a batch or drafts a skill, or a script has a question or lacks a
              credential, you decide it here.
            </p>
          </Empty>
        )}
        {Object.entries(sections).map(
          ([name, cards]) =>
            cards.length > 0 && (
              <section key={name} class="stack">
                <h2>{name}</h2>
                {cards}
              </section>
            ),
        )}
        {hasMore && <p class="none">More are waiting. They move up as you decide these.</p>}
      </div>
    </div>
  )
}
