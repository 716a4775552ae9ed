import { metaTool } from './commands/meta-tool.js'
import { onceKeys } from './commands/once.js'
import { appliedSteps } from './migrations/format.js'
import { addTable } from './migrations/migration.js'
import { defineModule } from './modules/module.js'
import { condemnAnswers, purgeAnswers } from './purge.js'

export const coreModule = defineModule({
  name: 'core',
  tables: [onceKeys, appliedSteps],
  migrations: [{ format: 2, name: 'steps', changes: [addTable(appliedSteps)] }],
  commands: [metaTool],
  condemn: condemnAnswers,
  purge: purgeAnswers,
})
