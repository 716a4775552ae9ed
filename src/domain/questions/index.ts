export { answerable, listAnswerable } from './answerable.js'
export type { ListedQuestion } from './list.js'
export { questionsModule } from './module.js'
export {
  checkRunQuestions,
  closeRunQuestion,
  openRunQuestions,
  type RunQuestion,
} from './of-runs.js'
export { choicesText, questions } from './questions.js'
