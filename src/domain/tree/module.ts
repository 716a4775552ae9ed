import { defineModule } from '../core/index.js'
import { blockings } from './blockers.js'
import { claimants, noteActivity } from './claims.js'
import { creatives, descriptions } from './creatives.js'
import { handOverTree } from './departure.js'
import { checkTree } from './doctor.js'
import { events, pastDescriptions } from './history.js'
import { condemnTrash, purgeCreatives } from './purge.js'
import { taggings } from './tags.js'
import { trashings } from './trash.js'

/** The Creatives: their places, progress, blockers, claims and history. */
export const treeModule = defineModule({
  name: 'tree',
  tables: [
    creatives,
    descriptions,
    taggings,
    blockings,
    claimants,
    trashings,
    events,
    pastDescriptions,
  ],
  commands: [],
  beforeWrite: noteActivity,
  doctor: checkTree,
  deactivate: handOverTree,
  condemn: condemnTrash,
  purge: purgeCreatives,
})
