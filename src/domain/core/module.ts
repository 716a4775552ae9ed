import { metaTool } from './commands/meta-tool.js'
import { onceKeys, purgeAnswers } from './commands/once.js'
import { defineModule } from './modules/module.js'

export const coreModule = defineModule({
  name: 'core',
  tables: [onceKeys],
  commands: [metaTool],
  purge: purgeAnswers,
})
