export { type Attempt, attempts, isLeased, lastAttemptOn } from './attempts.js'
export { attemptsModule } from './module.js'
export type { NoAttempt, Taken } from './next.js'
export type { AttemptPayload, HandedAttempt } from './payload.js'
export { noteQuestion, resumeWithAnswer } from './questions.js'
export { attemptLine } from './payload.js'
export type { ChangedFile, DiffPage } from './records/diff-page.js'
export { findAttempts } from './records/find.js'
export type { LineComment } from './records/remarks.js'
export { attemptFacts, stepText } from './records/record.js'
export type { AttemptRecord } from './records/record.js'
export type { ShownStep } from './records/shown-steps.js'
export { type Step, type StepKind, steps } from './records/steps.js'
export type { Reported } from './report.js'
export { usageFields } from './report-input.js'
export { type FeedbackKind, OPEN_STAGES } from './rules.js'
export type { Standing } from './standing.js'
export { onlySubmits, submittedWarning, unlandedWarning } from './submit.js'
export {
  droppedText,
  fileName,
  keptBranchOf,
  moreFilesText,
  omissionText,
  remarksText,
  shortCommit,
  sizeText,
  stepTitle,
} from './words.js'
