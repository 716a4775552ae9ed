export { loadArchivers } from './archive.js'
export { agentAmong } from './attempt-guards.js'
export { checkAttemptMarks } from './attempted.js'
export { blockings, isFinished } from './blockers.js'
export {
  claim,
  DEFAULT_CLAIM_LAPSE_MS,
  followWrites,
  lastWriteOf,
  loadHolders,
  noteActivity,
  openTasksOf,
  silentClaimants,
  UNASSIGNED,
} from './claims.js'
export { addContents, addInbox, replaceDescriptions, setDescription } from './contents.js'
export {
  addCost,
  agentCostLines,
  checkCosts,
  type Cost,
  type CostByAgent,
  costField,
  costMark,
  costOfAll,
  costWithin,
  loadCostOf,
  loadCosts,
} from './costs.js'
export {
  type AttemptStage,
  BLANK,
  type Creative,
  creatives,
  described,
  descendantsOf,
  descriptions,
  FEW,
  isLeaf,
  isLink,
  isOnlyTitle,
  PRIORITIES,
  type Readiness,
  smallSubtree,
  titleOf,
  USUAL_PRIORITY,
} from './creatives.js'
export { refuseCycle } from './cycles.js'
export { awaitedBy, refuseDeadlock } from './deadlocks.js'
export { rootsOwnedBy } from './departure.js'
export { checkDepth, type Destination, requireDestination } from './destination.js'
export { checkOpenQuestions } from './doctor.js'
export { holderOfExternalId } from './external-ids.js'
export { isHeldByFailure } from './failures.js'
export { forgetPlace } from './former-places.js'
export { loadSightings } from './events.js'
export {
  type CreativeEvent,
  descriptionAt,
  editsSince,
  events,
  eventsBack,
  pastDescriptions,
} from './history.js'
export { fieldsPatch, type HostData, hostDataLines, hostDataOf, mergeFields } from './host-data.js'
export { leastIdWithin } from './least-ids.js'
export { treeModule } from './module.js'
export { makeRoom, POSITION_GAP } from './positions.js'
export {
  addWeight,
  lostFinishedWork,
  mirrorOf,
  percent,
  progressMark,
  progressOf,
  weightOf,
} from './progress.js'
export { leastWorkableInReach, rootsInReach, smallReach } from './reach.js'
export { type ReadyFilter, readyTasks } from './ready-queue.js'
export { isStopped, isWaiting } from './readiness.js'
export { moveCreative, refuseInbox, refuseWidening } from './relocate.js'
export { saveTree } from './save.js'
export {
  contentAt,
  nodeAt,
  requireCreative,
  requireSeen,
  see,
  seeIds,
  type Seen,
  unknownCreative,
} from './seen.js'
export { hasAnyTag, retag, taggedIds, taggedNewestFirst, tagsAfter } from './tags.js'
export { seeTrashed, type Trashed } from './seen-trash.js'
export { creativesInOrder, fewAssigned, shortcutsFor } from './shortcuts.js'
export {
  addSpent,
  dollars,
  MICROS_IN_A_DOLLAR,
  type Spending,
  spendingsIn,
  spentCell,
} from './spending.js'
export { loadTaskFacts, type TaskFacts, taskMarks } from './task-facts.js'
export {
  fewTrashed,
  mayWriteAll,
  trashCreative,
  trashedUnder,
  trashings,
  trashSubtree,
} from './trash.js'
export { untrash } from './untrash.js'
export { WorkingSet } from './working-set.js'
