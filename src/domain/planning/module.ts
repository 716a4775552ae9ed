import { addIndex, addTable, defineModule } from '../core/index.js'
import { listBlockings } from './browse/blockings.js'
import { listChildren } from './browse/children.js'
import { showDetail } from './browse/detail.js'
import { listLane } from './browse/lanes.js'
import { recentTopics } from './browse/recent-topics.js'
import { contextCommand } from './context/context.js'
import { batchCommand } from './edit/batch.js'
import { completeCommand } from './edit/complete.js'
import { createCommand } from './edit/create.js'
import { revertCommand } from './edit/revert.js'
import { subtreeCommand } from './edit/delete.js'
import { trashCommand, undeleteCommand } from './edit/trash-commands.js'
import { undoCompleteCommand } from './edit/undo-complete.js'
import { purgeUndoneEdits, undoneEditNotices, undoneEdits } from './edit/undone-edits.js'
import { updateCommand } from './edit/update.js'
import { upsertCommand } from './edit/upsert.js'
import { exportCommand } from './import/export-markdown.js'
import { importCommand } from './import/import-markdown.js'
import { listCommand } from './list/list.js'
import { countsCommand } from './overview/counts.js'
import { overviewCommand } from './overview/overview.js'
import { purgeTrackerItems, recognisePlans } from './purge.js'
import { findCommand } from './read/find.js'
import { historyCommand } from './read/history.js'
import { retrieveCommand } from './read/retrieve.js'
import { versionCommand } from './read/version.js'
import { briefCommand } from './ready/brief.js'
import { readyCommand } from './ready/ready.js'
import { searchCommand } from './search/search.js'
import { similarCommand } from './similar/similar.js'
import { checkImport } from './trackers/check-import.js'
import { importTracker } from './trackers/import-tracker.js'
import { trackerItems } from './trackers/known.js'

/** The commands that edit, read, search and import the tree, and say what is ready. */
export const planningModule = defineModule({
  name: 'planning',
  tables: [trackerItems, undoneEdits],
  migrations: [
    { format: 2, name: 'undone-edits', changes: [addTable(undoneEdits)] },
    { format: 2, name: 'tracker-keys', changes: [addIndex(trackerItems, 'key')] },
  ],
  commands: [
    briefCommand,
    readyCommand,
    searchCommand,
    listCommand,
    similarCommand,
    retrieveCommand,
    findCommand,
    contextCommand,
    historyCommand,
    versionCommand,
    revertCommand,
    createCommand,
    updateCommand,
    upsertCommand,
    batchCommand,
    completeCommand,
    undoCompleteCommand,
    trashCommand,
    undeleteCommand,
    listChildren,
    showDetail,
    subtreeCommand,
    listLane,
    countsCommand,
    overviewCommand,
    listBlockings,
    recentTopics,
    importCommand,
    exportCommand,
    importTracker,
    checkImport,
  ],
  condemn: recognisePlans,
  async purge(scope, erasure) {
    await purgeTrackerItems(scope, erasure)
    await purgeUndoneEdits(scope, erasure)
  },
  attention: [undoneEditNotices],
})
