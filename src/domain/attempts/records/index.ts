import { readDiff } from './diff-command.js'
import { diffFiles, diffs, patches } from './diffs.js'
import { listAttempts } from './list.js'
import { readAttemptLog } from './log-command.js'
import { logParts } from './logs.js'
import { showAttempt } from './show.js'
import { steps } from './steps.js'

export { attemptAttention } from './attention.js'
export { checkRecords } from './doctor.js'
export { followFailures } from './failures.js'
export { condemnRecords, purgeRecords } from './purge.js'

export const recordTables = [steps, logParts, diffs, diffFiles, patches] as const
export const recordCommands = [listAttempts, showAttempt, readAttemptLog, readDiff] as const
