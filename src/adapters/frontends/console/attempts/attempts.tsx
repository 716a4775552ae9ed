import { FileDiff } from 'lucide-preact'
import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import {
  type AttemptRecord,
  keptBranchOf,
  shortCommit,
  sizeText,
} from '../../../../domain/attempts/index.js'
import type { CreativeDetail } from '../../../../domain/planning/index.js'
import { useLive } from '../api/use-live.js'
import { Button } from '../parts/button.js'
import { When, Who } from '../parts/labels.js'
import { Paged } from '../parts/paged.js'
import { Pending } from '../parts/states.js'
import { linkTo } from '../route.js'
import { mayEdit } from '../tree/marks.js'
import { QuestionCard } from '../waiting/question-card.js'
import { CostText, tokensText } from './cost.js'
import { Log } from './log.js'
import { StagePill } from './stage.js'
import { Steering } from './steering.js'
import { StepList } from './steps.js'

/** A task's last attempt, or an earlier one that is chosen. */
export function Attempts({ task, last }: { task: CreativeDetail; last: number }): VNode {
  const [chosen = last, choose] = useState<number>()
  const args = { id: task.id, attempt: chosen }
  const { answer: record, refusal } = useLive('attempt_show', args, { keep: true })
  const all = record && [record.id, ...(record.other_attempts ?? [])].sort((a, b) => b - a)

  return (
    <section class="stack attempts" aria-label="Attempts">
      <header>
        <h3>{all && all.length > 1 ? 'Attempts' : 'Attempt'}</h3>
        {all && all.length > 1 && (
          <select
            aria-label="Which attempt"
            value={chosen}
            onChange={({ currentTarget: { value } }) =>
              choose(Number(value) === last ? undefined : Number(value))
            }
          >
            {all.map((id) => (
              <option key={id} value={id}>
                Attempt {id}
                {id === last && ', the last'}
              </option>
            ))}
          </select>
        )}
      </header>
      {record ? (
        <Attempt key={record.id} task={task} record={record} isLast={record.id === last} />
      ) : (
        <Pending refusal={refusal} />
      )}
    </section>
  )
}

interface Props {
  readonly task: CreativeDetail
  readonly record: AttemptRecord
  readonly isLast: boolean
}

function Attempt({ task, record, isLast }: Props): VNode {
  const { id, stage, round, rounds, commit, landed_commit, diff, cost, why } = record
  const [isLogShown, setLogShown] = useState(stage === 'working' || stage === 'checking')
  const branch = keptBranchOf(record)
  const isJudged = stage === 'in_review' && mayEdit(task)
  return (
    <>
      <div class="actions">
        <StagePill stage={stage} />
        <Who name={record.agent} />
        <span class="muted">
          Round {round} of {rounds}, begun <When time={record.created_at} />
        </span>
      </div>
      <div class="actions">
        {commit && (
          <a
            class={isJudged ? 'button primary' : 'button'}
            href={linkTo('review', record.creative_id, { attempt: isLast ? undefined : id })}
          >
            <FileDiff size={16} /> {isJudged ? 'Review' : 'See the change'}
          </a>
        )}
        {isLast && mayEdit(task) && <Steering task={task} record={record} />}
      </div>
      {why && why !== record.steps.at(-1)?.text && <p dir="auto">{why}</p>}
      <dl class="properties">
        {commit && (
          <>
            <dt>Commit</dt>
            <dd>
              <code>{shortCommit(commit)}</code>
              {record.changed && diff ? sizeText(diff) : 'It changes nothing'}
            </dd>
          </>
        )}
        <dt>{landed_commit ? 'Landed' : 'For'}</dt>
        <dd>
          {landed_commit && (
            <>
              <code>{shortCommit(landed_commit)}</code> on
            </>
          )}
          <code>{record.into}</code>
        </dd>
        {branch && (
          <>
            <dt>Kept on</dt>
            <dd>
              <code>{branch}</code>
            </dd>
          </>
        )}
        {cost && (
          <>
            <dt>It cost</dt>
            <dd>
              <CostText cost={cost} />
              <small>{tokensText(cost)}</small>
            </dd>
          </>
        )}
      </dl>
      <Steps record={record} />
      <details open={isLogShown} onToggle={({ currentTarget }) => setLogShown(currentTarget.open)}>
        <summary>Log</summary>
        {isLogShown && <Log record={record} />}
      </details>
    </>
  )
}

/** The newest that one answer holds, and a way to those before them. */
function Steps({ record }: { record: AttemptRecord }): VNode {
  const [wantsEarlier, setWantsEarlier] = useState(false)
  const before = record.next?.map((step) => step.arguments?.before).find(Boolean)
  const which = { id: record.creative_id, attempt: record.id, before: Number(before) }
  const earlier = useLive('attempt_show', wantsEarlier ? which : undefined).answer
  return (
    <>
      {earlier && <Steps record={earlier} />}
      {before !== undefined && !earlier && (
        <Button look="quiet" onClick={() => setWantsEarlier(true)}>
          Earlier steps
        </Button>
      )}
      <StepList record={record} steps={record.steps} />
    </>
  )
}

export function OpenQuestions({ id }: { id: number }): VNode {
  return (
    <section class="stack waiting" aria-label="Questions">
      <Paged command="question_list" args={{ id }} byHand>
        {({ questions }) => questions.map((one) => <QuestionCard key={one.question} asked={one} />)}
      </Paged>
    </section>
  )
}
