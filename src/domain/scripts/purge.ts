import type { Reader } from '../../ports/index.js'
import { approvals, refusedApproval } from '../approvals/index.js'
import {
  type AlsoErased,
  type Erasure,
  holdsCondemned,
  holdsRecord,
  holdsText,
  isAmong,
  isRecord,
  namesAny,
  parseJson,
  type WriteScope,
} from '../core/index.js'
import { closeRunQuestion } from '../questions/index.js'
import { condemnCopies, condemnedMessages, type Message, wholeContent } from '../topics/index.js'
import { condemnRunsOf } from './erase-person.js'
import { runs } from './runs/run-table.js'
import {
  isOver,
  NO_WAIT,
  PURGED,
  type Run,
  runDocuments,
  type RunStep,
  runSteps,
  UNHELD,
} from './runs/runs.js'
import { pastMetaTool } from './runs/tool-step.js'

// A script may have put a text that it held anywhere in its run, in any shape. So a run is erased whole.

const ENDED =
  'A purge erased text that it held, so it cannot be replayed. Start it again if it is still needed.'

/** Questions that were stored long ago have to match this too. */
const QUESTION =
  /\n\nThe script \S+ asks this\. .*pleach continue (\d+)(?: --answer "…"|(?: --question \d+)?"\.)$/

/** The keys under which an answer about a run gives what that run held. */
const RUN_TEXTS = [
  'result',
  'refusal',
  'error',
  'pending',
  'calls',
  'waiting_for',
  'question',
  'input',
]

/** The items of `attention_list` that quote a run. */
const ATTENTION_KEY = /^(?:lost_write|failed_run):(\d+)$/g

export async function condemnRuns(tx: Reader, erasure: Erasure): Promise<void> {
  const runIds = erasure.idsIn(runs.schema)
  if ((await runs.first(tx, { index: 'id' })) === undefined) return

  const isQuote = (record: Record<string, unknown>) =>
    isAmong(runIds, record.run) && RUN_TEXTS.some((key) => key in record)
  erasure.recognisers.set(
    'scripts',
    ({ answer }) => holdsRecord(answer, isQuote) || namesAny(answer, ATTENTION_KEY, runIds),
  )

  await condemnRunsOf(tx, erasure)
  for await (const message of condemnedMessages(tx, erasure)) {
    const asker = await askerOf(tx, message)
    if (asker !== undefined) runIds.add(asker)
  }
  for await (const chunk of runDocuments.scan(tx))
    for (const { id, input } of chunk)
      if (isCondemnedEvent(parseJson(input), erasure) && (await runs.getKnown(tx, id)).trigger)
        runIds.add(id)
  for await (const chunk of runSteps.scan(tx))
    for (const step of chunk) if (step.method === 'call') await condemnByCall(step, erasure)
  for await (const chunk of runs.scan(tx)) for (const run of chunk) condemnByWait(run, erasure)

  if (runIds.size > 0)
    await condemnCopies(tx, erasure, async (message) => isAmong(runIds, await askerOf(tx, message)))
}

export async function purgeRuns({ tx, now }: WriteScope, erasure: Erasure): Promise<AlsoErased> {
  const runIds = erasure.idsIn(runs.schema)
  if (runIds.size === 0) return {}

  let aborted_runs = 0
  for (const id of runIds) {
    const run = await runs.getKnown(tx, id)
    if (!isOver(run)) aborted_runs += 1
    await closeRunQuestion(tx, id)
    // A driver that has the run finds its lease gone, and writes no more.
    const end = isOver(run)
      ? { error: run.error && 'A purge erased its error.' }
      : ({ ...UNHELD, status: 'aborted', error: ENDED, ended_at: now } as const)
    await runs.update(tx, [{ id, wait: NO_WAIT, pending: null, ...end }])
    await runDocuments.update(tx, [
      { id, input: PURGED, result: run.status === 'succeeded' ? PURGED : '' },
    ])
  }

  for await (const chunk of runSteps.scan(tx)) {
    const own = chunk.filter(({ run_id }) => runIds.has(run_id))
    await runSteps.update(
      tx,
      own.map(({ id }) => ({ id, args: PURGED, outcome: PURGED })),
    )
  }
  return { runs: runIds.size, aborted_runs }
}

/** By all of its keys, since the body of a webhook may have an `id` and a `title` too. */
function isCondemnedEvent(input: unknown, erasure: Erasure): boolean {
  if (!isRecord(input)) return false
  const has = (...keys: string[]) => keys.every((key) => key in input)
  if (has('topic_id', 'creative_id', 'author', 'content'))
    return isAmong(erasure.messageIds, input.id) || isAmong(erasure.topicIds, input.topic_id)
  const isErased = isAmong(erasure.creativeIds, input.id) || isAmong(erasure.rewrittenIds, input.id)
  return has('title', 'parent_id') && isErased
}

async function condemnByCall(step: RunStep, erasure: Erasure): Promise<void> {
  const runIds = erasure.idsIn(runs.schema)
  const sent = parseJson(step.args)
  if (!Array.isArray(sent)) return

  const [name, args] = pastMetaTool(String(sent[0]), isRecord(sent[1]) ? sent[1] : {})
  const answer = parseJson(step.outcome)
  if (await holdsCondemned(erasure, { arguments: args, answer })) runIds.add(step.run_id)
  if (!runIds.has(step.run_id)) return

  // What the run handed on goes with it.
  const approvalId = refusedApproval(answer)
  if (approvalId !== undefined) erasure.idsIn(approvals.schema).add(approvalId)
  const gaveText = name === 'run' && holdsText(args.input, () => true)
  if (gaveText && isRecord(answer) && typeof answer.run === 'number') runIds.add(answer.run)
}

/** A run and the approval that it waits for hold the same arguments. */
function condemnByWait({ id, wait }: Run, erasure: Erasure): void {
  const [runIds, approvalIds] = [erasure.idsIn(runs.schema), erasure.idsIn(approvals.schema)]
  if (wait.for === 'answer' && erasure.topicIds.has(wait.topic_id)) runIds.add(id)
  if (wait.for === 'approval' && approvalIds.has(wait.approval_id)) runIds.add(id)
  if (wait.for === 'approval' && runIds.has(id)) approvalIds.add(wait.approval_id)
}

/** The id of the run whose question the message is. */
async function askerOf(tx: Reader, message: Message): Promise<number | undefined> {
  const [, id] = QUESTION.exec(await wholeContent(tx, message)) ?? []
  const run = id === undefined ? undefined : await runs.getOne(tx, Number(id))
  return run?.starter_id === message.author_id ? run.id : undefined
}
