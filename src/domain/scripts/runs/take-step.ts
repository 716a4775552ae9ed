import { PleachError, type ScriptCall } from '../../../ports/index.js'
import { actors, OWNER_ID } from '../../access/index.js'
import {
  checkLimit,
  cleanText,
  LIMITS,
  parseJson,
  present,
  shorten,
  unique,
  type WriteScope,
} from '../../core/index.js'
import { choicesText, openRunQuestions } from '../../questions/index.js'
import { addMessages, PUBLIC, requireOpenTopic } from '../../topics/index.js'
import { isWrite, prepareRequest, sendRequest } from '../definitions/requests.js'
import { type Effect, readEffect } from './effects.js'
import { fileStep } from './file-effects.js'
import { type Lease, pendingOf } from './lease.js'
import type { Wait } from './run-table.js'
import type { RunStep } from './runs.js'
import { type ActAs, journalEntry, toolStep } from './tool-step.js'

/** A shorter sleep is spent with the script in memory, which spares a replay. */
const LONGEST_NAP_MS = 10_000

type ArgsOf<Method> = Extract<Effect, { method: Method }>['args']

/** Carries out one `ctx` call. A refusal is its outcome too. It resolves to nothing when the run was parked. */
export async function takeStep(
  lease: Lease,
  actAs: ActAs,
  made: ScriptCall,
  signal: AbortSignal,
): Promise<RunStep | undefined> {
  const call = journalEntry(made, lease.outside.commands)
  const { wait, steps, allowed_steps } = lease.run
  if (wait.for === 'answered')
    return lease.record(call, async () => wait.value, { assumed: call.method !== 'ask' })
  if (wait.for === 'lost') return lease.park(call, () => wait)
  if (wait.for === 'sent')
    return lease.park(call, () => ({ for: 'lost', why: 'The process that sent it ended.' }))
  if (steps >= allowed_steps) return lease.park(call, () => ({ for: 'continue' }))

  try {
    const effect = readEffect(made)
    switch (effect.method) {
      case 'call':
        return await toolStep(lease, actAs, call, effect.args[0], effect.args[1] ?? {})
      case 'http':
        return await httpStep(lease, call, effect.args)
      case 'sleep':
        return await sleepStep(lease, call, Math.ceil(call.at + effect.args[0]), signal)
      case 'ask':
        return await lease.park(call, (scope) =>
          wait.for === 'answer' ? wait : ask(scope, lease, effect.args),
        )
      case 'log':
        return await lease.record(call, async () => null)
      default:
        return await fileStep(lease, call, effect)
    }
  } catch (error) {
    // An unavailable store says nothing about the call, which is tried again later.
    if (
      !(error instanceof PleachError) ||
      (error.code === 'unavailable' && error.cause !== undefined)
    )
      throw error

    // The script is told only that the call failed.
    if (error.code === 'internal') lease.outside.services.onFault?.(error.cause ?? error)
    return lease.record(
      call,
      async () => ({ name: 'PleachError', message: error.message, ...error.toJSON() }),
      { ok: false },
    )
  }
}

async function httpStep(
  lease: Lease,
  call: ScriptCall,
  [connection, path, options]: ArgsOf<'http'>,
): Promise<RunStep | undefined> {
  const { method, headers, body } = options ?? {}
  const asked = {
    connection,
    path,
    method,
    headers,
    body: body === undefined || typeof body === 'string' ? body : JSON.stringify(body),
  }
  const request = await lease.outside.read((scope) => prepareRequest(scope, asked))
  if (isWrite(method)) await lease.markSent(call)
  else await lease.change({ wait: { for: 'response' }, pending: pendingOf(call) })

  const response = await sendRequest(lease.outside.services, request)
  if (!('failure' in response))
    return lease.record(call, async () => ({
      ...response,
      ok: response.status < 300,
      json: parseJson(response.body),
    }))

  const why = `The request failed: ${response.failure}.`
  if (isWrite(method) && response.maybeSent) return lease.park(call, () => ({ for: 'lost', why }))
  throw new PleachError('unavailable', why)
}

async function sleepStep(
  lease: Lease,
  call: ScriptCall,
  until: number,
  signal: AbortSignal,
): Promise<RunStep | undefined> {
  const { clock } = lease.outside.services
  const wait = { for: 'sleep', until } as const
  if (until - clock.now() > LONGEST_NAP_MS) return lease.park(call, () => wait)

  if (until > clock.now()) await lease.change({ status: 'waiting', wait, pending: pendingOf(call) })
  while (until > clock.now() && !signal.aborted) await clock.sleep(until - clock.now(), signal)
  return signal.aborted ? lease.park(call, () => wait) : lease.record(call, async () => null)
}

/** The question wakes no agent. Without a topic it goes to the inbox of the starter, or of the owner. */
async function ask(
  scope: WriteScope,
  { run }: Lease,
  [question, options]: ArgsOf<'ask'>,
): Promise<Wait> {
  const { tx, actor, now } = scope
  checkLimit(LIMITS.question, 'The question', question.length)
  const asked = actor.kind === 'person' ? actor : await actors.getKnown(tx, OWNER_ID)
  const topic_id =
    options?.topic_id === undefined
      ? asked.inbox_id
      : (await requireOpenTopic(scope, options.topic_id)).topic.id

  const text = cleanText(question)
  const choices = unique((options?.choices ?? []).map(cleanText))
  const content = `${text}${choicesText(choices)}\n\nThe script ${run.script} asks this. A person answers in the console, or with "pleach continue ${run.id} --question ${run.questions + 1}".`
  const [message] = await addMessages(tx, [
    { topic_id, author_id: actor.id, content, created_at: now, audiences: [PUBLIC] },
  ])
  await openRunQuestions(tx, [
    {
      topic_id,
      message_id: present(message, 'question').id,
      asker_id: run.starter_id,
      run_id: run.id,
      script: run.script,
      text,
      choices,
      created_at: now,
    },
  ])
  return { for: 'answer', topic_id, question: shorten(question, 2000) }
}
