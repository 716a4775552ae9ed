import { addTable, defineModule } from '../core/index.js'
import { syncCommand } from './command.js'
import { listCommand } from './list.js'
import { tickCommand } from './tick-command.js'
import { tieItems, ties, tieTops } from './ties/tables.js'
import { untieCommand } from './untie.js'
import { checkTies, purgeTies, recogniseSyncs } from './upkeep.js'

/** Markdown files that are kept in step with subtrees. */
export const syncModule = defineModule({
  name: 'sync',
  tables: [ties, tieTops, tieItems],
  migrations: [
    { format: 2, name: 'ties', changes: [addTable(ties), addTable(tieTops), addTable(tieItems)] },
  ],
  commands: [syncCommand, listCommand, tickCommand, untieCommand],
  doctor: checkTies,
  condemn: recogniseSyncs,
  purge: purgeTies,
})
