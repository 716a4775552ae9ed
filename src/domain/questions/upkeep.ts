import type { Reader } from '../../ports/index.js'
import {
  type Erasure,
  type Findings,
  groupBy,
  holdsRecord,
  isAmong,
  isRecord,
  type KeptCall,
  reviseRows,
  type WriteScope,
} from '../core/index.js'
import { checkOpenQuestions } from '../tree/index.js'
import { withdraw } from './follow.js'
import { isOpen, type Question, questions } from './questions.js'

/** A script's journal may hold a question that it asked, or a list of what waits. */
export async function recogniseQuestions(_: Reader, erasure: Erasure): Promise<void> {
  const isCondemned = (record: Record<string, unknown>) =>
    ('question' in record && isAmong(erasure.messageIds, record.message_id)) ||
    (isRecord(record.about) && isAmong(erasure.messageIds, record.about.message_id))
  erasure.recognisers.set('questions', ({ answer }: KeptCall) => holdsRecord(answer, isCondemned))
}

export async function purgeQuestions(scope: WriteScope, erasure: Erasure): Promise<void> {
  const { topicIds, messageIds, person } = erasure
  if (person) {
    await reviseRows(scope.tx, questions, ({ text, choices, asker_id }) => ({
      text: person.scrub(text, asker_id),
      choices: person.scrubJson(choices, asker_id),
    }))
  }

  const isGone = ({ topic_id, message_id }: Question) =>
    topicIds.has(topic_id) || messageIds.has(message_id)
  await withdraw(scope, (await questions.find(scope.tx, { index: 'id' })).filter(isGone))
}

/** Each task counts its open questions. */
export async function checkQuestions(findings: Findings): Promise<void> {
  const all = await questions.find(findings.tx, { index: 'run', equal: [0] })
  const byTask = groupBy(all.filter(isOpen), (question) => question.topic_id)
  await checkOpenQuestions(findings, (id) => byTask.get(id)?.length ?? 0)
}
