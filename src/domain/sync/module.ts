import { defineModule } from '../core/index.js'
import { listCommand, syncCommand, untieCommand } from './commands.js'

/** Markdown files that are kept in step with subtrees. */
export const syncModule = defineModule({
  name: 'sync',
  tables: [],
  commands: [syncCommand, listCommand, untieCommand],
})
