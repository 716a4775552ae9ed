import { defineModule } from '../core/index.js'
import { listBlockings } from './browse/blockings.js'
import { listChildren } from './browse/children.js'
import { showDetail } from './browse/detail.js'
import { listLane } from './browse/lanes.js'
import { recentTopics } from './browse/recent-topics.js'
import { batchCommand } from './edit/batch.js'
import { completeCommand } from './edit/complete.js'
import { createCommand } from './edit/create.js'
import { trashCommand, undeleteCommand } from './edit/trash-commands.js'
import { updateCommand } from './edit/update.js'
import { exportCommand } from './import/export-markdown.js'
import { importCommand } from './import/import-markdown.js'
import { purgeTrackerItems, recognisePlans } from './purge.js'
import { historyCommand } from './read/history.js'
import { retrieveCommand } from './read/retrieve.js'
import { briefCommand } from './ready/brief.js'
import { readyCommand } from './ready/ready.js'
import { searchCommand } from './search/search.js'
import { importTracker } from './trackers/import-tracker.js'
import { trackerItems } from './trackers/known.js'

/** The commands that edit, read, search and import the tree, and say what is ready. */
export const planningModule = defineModule({
  name: 'planning',
  tables: [trackerItems],
  commands: [
    briefCommand,
    readyCommand,
    searchCommand,
    retrieveCommand,
    historyCommand,
    createCommand,
    updateCommand,
    batchCommand,
    completeCommand,
    trashCommand,
    undeleteCommand,
    listChildren,
    showDetail,
    listLane,
    listBlockings,
    recentTopics,
    importCommand,
    exportCommand,
    importTracker,
  ],
  condemn: recognisePlans,
  purge: purgeTrackerItems,
})
