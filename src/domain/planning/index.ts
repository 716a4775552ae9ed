export { layOut, type Section } from './context/layout.js'
export type { CreativeDetail } from './browse/detail.js'
export type { Lane } from './browse/lanes.js'
export type { Work } from './overview/at-work.js'
export type { Counts } from './overview/counts.js'
export type { Overview } from './overview/overview.js'
export type { CreativeRow, Standing } from './browse/rows.js'
export { changedLine } from './edit/changed.js'
export { completeLeaf, reopenLeaf } from './edit/completion.js'
export { ownerOfRoot, storeAdded } from './edit/seeds.js'
export { tellHolders } from './edit/tell-holder.js'
export { trashCommand } from './edit/trash-commands.js'
export { componentsOf } from './import/components.js'
export { type Finding, findingLines, Findings } from './import/findings.js'
export { type Hunk, hunksIn, linesOf, refuseMarkers } from './import/conflict-markers.js'
export { keyOf, labelOf } from './import/labels.js'
export { bearsName } from './import/names.js'
export { type ImportedNode, type ImportReport, planText } from './import/report.js'
export { isRule } from './plan-file/lines.js'
export { type ListedCreative, listMarks } from './list/listed.js'
export { planningModule } from './module.js'
export { historyCommand } from './read/history.js'
export { type HistoryEntry, loadEntryOf } from './read/history-entries.js'
export { deedsOf, showsNothing } from './read/history-words.js'
export type { CreativeJson } from './read/json-view.js'
export { briefText } from './ready/brief-text.js'
export { readyLine, type ReadyTask } from './ready/ready-task.js'
export type { Hit } from './search/hits.js'
export { areNumberedApart } from './similar/likeness.js'
export { type Terms, termsOf } from './similar/terms.js'
export {
  BACKLOG_CONFIG,
  BACKLOG_FOLDERS,
  BACKLOG_HOMES,
  backlogHomesIn,
  formatOfFile,
  isBacklogFile,
  MILESTONE_FOLDERS,
  ROOT_CONFIG,
} from './trackers/formats.js'
export type { TrackerFile } from './trackers/item.js'
export { reportText } from './trackers/report.js'
export type {
  FileItem,
  ItemValues,
  PlanFile,
  Reading,
  Rewritten,
  Unwritten,
  WantedItem,
} from './plan-file/plan-file.js'
export { readPlanFile } from './plan-file/read-plan-file.js'
