import { addColumn, addIndex, defineModule } from '../core/index.js'
import { actors } from './actors.js'
import { handOverAgents } from './deactivation.js'
import { actorEvents } from './events.js'
import { eraseIdentity } from './erase-person.js'
import { shares } from './shares.js'

/** The actors, and who may do what. */
export const accessModule = defineModule({
  name: 'access',
  tables: [actors, shares],
  migrations: [
    { format: 2, name: 'deactivation', changes: [addColumn(actors, 'deactivated_at', 0)] },
    {
      format: 2,
      name: 'host-data',
      changes: [
        addColumn(actors, 'external_id', ''),
        addColumn(actors, 'display_name', ''),
        addIndex(actors, 'external'),
      ],
    },
    { format: 2, name: 'erasure', changes: [addColumn(actors, 'erased', false)] },
    {
      format: 2,
      name: 'entitled',
      changes: [
        addIndex(actors, 'standing'),
        addIndex(actors, 'operator'),
        addIndex(shares, 'level'),
      ],
    },
  ],
  events: [actorEvents],
  commands: [],
  deactivate: handOverAgents,
  async purge({ tx }, { creativeIds, person }) {
    if (person) await eraseIdentity(tx, person)
    await shares.delete(tx, await shares.find(tx, { index: 'creative', equal: [[...creativeIds]] }))
  },
})
