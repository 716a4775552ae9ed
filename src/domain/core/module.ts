import { metaTool } from './commands/meta-tool.js'
import { onceKeys } from './commands/once.js'
import { defineModule } from './modules/module.js'
import { condemnAnswers, purgeAnswers } from './purge.js'

export const coreModule = defineModule({
  name: 'core',
  tables: [onceKeys],
  commands: [metaTool],
  condemn: condemnAnswers,
  purge: purgeAnswers,
})
