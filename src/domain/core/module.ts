import { metaTool } from './commands/meta-tool.js'
import { onceKeys } from './commands/once.js'
import { eventLog, lastPlaces, markUpgrade, pendingEvents } from './events/log.js'
import { moduleRecords } from './hosted/records.js'
import { appliedSteps } from './migrations/format.js'
import { addTable, rewrite } from './migrations/migration.js'
import { defineModule } from './modules/module.js'
import { condemnAnswers, purgeAnswers } from './purge.js'

export const coreModule = defineModule({
  name: 'core',
  tables: [onceKeys, appliedSteps, pendingEvents, eventLog, lastPlaces, moduleRecords],
  migrations: [
    { format: 2, name: 'steps', changes: [addTable(appliedSteps)] },
    {
      format: 2,
      name: 'events',
      changes: [
        addTable(pendingEvents),
        addTable(eventLog),
        addTable(lastPlaces),
        rewrite(markUpgrade),
      ],
    },
    { format: 2, name: 'modules', changes: [addTable(moduleRecords)] },
  ],
  commands: [metaTool],
  condemn: condemnAnswers,
  purge: purgeAnswers,
})
