import type { Writer } from '../../ports/index.js'
import type { Findings } from '../core/index.js'
import { OPEN, type Question, questions, startOf } from './questions.js'

// What the module `scripts` asks of this one.

export type RunQuestion = Omit<Question, 'id' | 'had_task' | 'attempt_id' | 'answer_id'>

export function openRunQuestions(tx: Writer, asked: readonly RunQuestion[]): Promise<void> {
  return questions.insertLater(tx, asked.map(rowOf))
}

/** For a run that has its answer, or has ended. */
export async function closeRunQuestion(tx: Writer, runId: number): Promise<void> {
  await questions.delete(tx, await questions.find(tx, { index: 'run', equal: [runId] }))
}

/** Each run that waits for an answer has its question, and no other run has one. */
export async function checkRunQuestions(
  findings: Findings,
  asked: readonly RunQuestion[],
): Promise<void> {
  const missing = new Map(asked.map((one) => [one.run_id, one]))
  for (const { id, run_id } of await questions.find(findings.tx, { index: 'run', gt: [0] }))
    if (!missing.delete(run_id)) await findings.stray(questions.schema, id, 'its run asks nothing')
  await findings.missing(questions, Array.from(missing.values(), rowOf))
}

function rowOf(asked: RunQuestion): Omit<Question, 'id'> {
  return { ...asked, text: startOf(asked.text), had_task: false, attempt_id: 0, answer_id: OPEN }
}
