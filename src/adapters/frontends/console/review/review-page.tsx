import './review.css'
import { FileDiff } from 'lucide-preact'
import type { VNode } from 'preact'
import { useMemo, useState } from 'preact/hooks'
import {
  type AttemptRecord,
  moreFilesText,
  shortCommit,
} from '../../../../domain/attempts/index.js'
import { counted } from '../../../../domain/core/index.js'
import { useLive } from '../api/use-live.js'
import { CostText } from '../attempts/cost.js'
import { StagePill } from '../attempts/stage.js'
import { StepList } from '../attempts/steps.js'
import { Button } from '../parts/button.js'
import { Who } from '../parts/labels.js'
import { Title } from '../parts/markdown.js'
import { PageHead } from '../parts/page-head.js'
import { Empty, Pending, PendingView } from '../parts/states.js'
import { idIn, linkWith, type Route } from '../route.js'
import { Crumbs } from '../tree/crumbs.js'
import { mayEdit } from '../tree/marks.js'
import { WithPanel } from '../tree/panel.js'
import { type Draft, useDraft } from './draft.js'
import { fileAnchor, FileCard, LineCounts, shownName } from './file-card.js'
import { type Change, useChange } from './use-change.js'
import { Verdict } from './verdict.js'

/** The change that an attempt submitted, and the verdict on it while it waits for one. */
export function ReviewPage({ at, id }: { at: Route; id: number }): VNode {
  const task = useLive('creative_detail', { id }).answer
  const { answer: record, refusal } = useLive(
    'attempt_show',
    { id, attempt: idIn(at.query.attempt) },
    { fresh: true },
  )
  if (!record || !task) return <PendingView refusal={refusal} />

  return (
    <WithPanel id={idIn(at.query.open)}>
      <PageHead
        title={`Review of ${task.title}`}
        heading={
          <a href={linkWith({ open: id })}>
            <Title text={task.title} />
          </a>
        }
        above={<Crumbs view="tree" ancestors={task.ancestors} />}
      >
        <StagePill stage={record.stage} />
        <Who name={record.agent} />
      </PageHead>
      {record.commit === undefined ? (
        <Empty icon={FileDiff} title="No work has been submitted">
          <a href={linkWith({ open: id })}>See the attempt and its log</a>
        </Empty>
      ) : (
        <Review key={record.id} record={record} mayJudge={mayEdit(task)} />
      )}
    </WithPanel>
  )
}

function Review({ record, mayJudge }: { record: AttemptRecord; mayJudge: boolean }): VNode {
  const { id, creative_id, stage, round, rounds, into, cost } = record
  const [turn, setTurn] = useState(0)
  const { change, fault } = useChange(creative_id, id, turn)
  const commit = change?.commit ?? ''
  const draft = useDraft(id, commit)
  const isOutdated = change !== undefined && commit !== record.commit
  const isJudged = mayJudge && stage === 'in_review'
  const reload = (): void => setTurn(turn + 1)

  const lastWork = record.steps.findLastIndex(({ kind }) => kind === 'worked')
  const lastVerdict = record.steps.slice(0, lastWork).findLast(({ kind }) => kind === 'sent_back')
  const steps = [
    ...(lastVerdict ? [lastVerdict] : []),
    ...record.steps.slice(Math.max(0, lastWork)),
  ]
  return (
    <>
      {(isOutdated || fault) && (
        <div class="notice warning outdated" role="alert">
          <span>{fault ?? 'The agent has submitted newer work than this.'}</span>
          <Button onClick={reload}>{fault ? 'Try again' : 'Show the newer work'}</Button>
        </div>
      )}
      <div class="scroller review" tabIndex={0} role="group" aria-label="The change">
        <section class="stack" aria-label="What the agent did">
          <p class="muted">
            Round {round} of {rounds}, for <code>{into}</code>
            {!record.has_check && ', with no check'}
            {cost && (
              <>
                {' · '}
                <CostText cost={cost} />
              </>
            )}
          </p>
          <StepList record={record} steps={steps} />
        </section>
        {!change && !fault && <Pending />}
        {change && <Files key={commit} change={change} draft={isJudged ? draft : undefined} />}
      </div>
      {isJudged && change && (
        <Verdict
          record={record}
          commit={commit}
          draft={draft}
          disabled={isOutdated || !change.isWhole}
        />
      )}
    </>
  )
}

function Files({ change, draft }: { change: Change; draft: Draft | undefined }): VNode {
  const { files, file_count, commit, base } = change
  const jumpTo = (at: number): void => {
    const card = document.getElementById(fileAnchor(at))
    card?.scrollIntoView()
    card?.focus({ preventScroll: true })
  }

  return useMemo(
    () => (
      <section class="stack" aria-label="Files">
        <h2>
          {file_count === 0 ? 'Nothing changed' : counted(file_count, 'file')}{' '}
          {file_count > 0 && <LineCounts {...change} />}{' '}
          <small>
            Commit <code>{shortCommit(commit)}</code> on <code>{shortCommit(base)}</code>
          </small>
        </h2>
        {files.length > 1 && (
          <details class="card file-list" open={files.length <= 8}>
            <summary>Go to a file</summary>
            <ul>
              {files.map((file, at) => (
                <li key={at}>
                  <button type="button" onClick={() => jumpTo(at)}>
                    <span class="grow">{shownName(file)}</span> <LineCounts {...file} />
                  </button>
                </li>
              ))}
            </ul>
          </details>
        )}
        {files.map((file, at) => (
          <FileCard key={at} file={file} at={at} draft={draft} />
        ))}
        {!change.isWhole && <Pending />}
        {change.more_files && <p class="notice warning">{moreFilesText(change)}</p>}
      </section>
    ),
    [change, draft],
  )
}
