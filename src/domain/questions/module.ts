import { addTable, defineModule, eventKind, type Module } from '../core/index.js'
import { seeInTopics, waitingMentions } from '../topics/index.js'
import { answerCommand } from './answer.js'
import { askCommand } from './ask.js'
import { followChanges } from './follow.js'
import { listCommand, waitingQuestions } from './list.js'
import { questions } from './questions.js'
import { checkQuestions, purgeQuestions, recogniseQuestions } from './upkeep.js'

const questionEvents = eventKind(questions, {
  subject: 'question',
  locate: (rows) => rows.map(({ id, topic_id }) => ({ id, topic_id })),
  see: seeInTopics,
})

/** What agents and scripts ask of people, and the answers that let their work go on. */
export function questionsModule(all: () => readonly Module[]) {
  const resumer = () => all().find((module) => module.resumeRun)?.resumeRun
  return defineModule({
    name: 'questions',
    tables: [questions],
    migrations: [{ format: 2, name: 'questions', changes: [addTable(questions)] }],
    events: [questionEvents],
    commands: [askCommand, answerCommand(resumer), listCommand(resumer)],
    // Mentions are listed here, so that a flood of them hides no approval or question.
    attention: [waitingQuestions(resumer), waitingMentions],
    beforeCommit: followChanges,
    doctor: checkQuestions,
    condemn: recogniseQuestions,
    purge: purgeQuestions,
  })
}
