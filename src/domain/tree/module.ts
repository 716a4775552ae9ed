import { addColumn, addIndex, addTable, defineModule, rewrite } from '../core/index.js'
import { blockings } from './blockers.js'
import { claimants, noteActivity, releaseLapsed, silentClaimants } from './claims.js'
import { creatives, descriptions } from './creatives.js'
import { handOverTree } from './departure.js'
import { checkTree } from './doctor.js'
import { condemnWritings, eraseFromTree } from './erase-person.js'
import { externalIds } from './external-ids.js'
import { creativeEvents, shareEvents } from './events.js'
import { formerPlaces } from './former-places.js'
import { events, pastDescriptions } from './history.js'
import { fillLeastIds } from './least-ids.js'
import { condemnTrash, purgeCreatives } from './purge.js'
import { taggings } from './tags.js'
import { trashings } from './trash.js'
import { fillFormerPlaces, rollUpAgain } from './upgrades.js'

/** The Creatives: their places, progress, blockers, claims and history. */
export const treeModule = defineModule({
  name: 'tree',
  tables: [
    creatives,
    descriptions,
    taggings,
    externalIds,
    blockings,
    claimants,
    trashings,
    formerPlaces,
    events,
    pastDescriptions,
  ],
  migrations: [
    { format: 2, name: 'roll-ups', changes: [rewrite(rollUpAgain)] },
    {
      format: 2,
      name: 'former-places',
      changes: [addTable(formerPlaces), rewrite(fillFormerPlaces)],
    },
    {
      format: 2,
      name: 'lists',
      changes: [addIndex(creatives, 'listed'), addIndex(creatives, 'owner')],
    },
    {
      format: 2,
      name: 'host-data',
      changes: [
        addColumn(creatives, 'external_id', ''),
        addColumn(creatives, 'fields', {}),
        addTable(externalIds),
      ],
    },
    { format: 2, name: 'questions', changes: [addColumn(creatives, 'open_questions', 0)] },
    { format: 2, name: 'split-times', changes: [addColumn(claimants, 'active_rest', 0)] },
    {
      format: 2,
      name: 'least-ids',
      changes: [addColumn(creatives, 'least_id', 0), rewrite(fillLeastIds)],
    },
    { format: 2, name: 'costs', changes: [addColumn(creatives, 'spent', '')] },
    {
      format: 2,
      name: 'attempts',
      changes: [addColumn(creatives, 'attempt_id', 0), addColumn(creatives, 'attempt_stage', '')],
    },
    { format: 2, name: 'own-writes', changes: [addColumn(claimants, 'wrote_at', 0)] },
  ],
  events: [creativeEvents, shareEvents],
  commands: [],
  prefetch: ({ tx, actor }) => claimants.prefetch(tx, { index: 'id', equal: [actor.id] }),
  beforeWrite: noteActivity,
  dueAt: async (scope) => ((await silentClaimants(scope)).length > 0 ? scope.now : Infinity),
  tick: releaseLapsed,
  doctor: checkTree,
  deactivate: handOverTree,
  async condemn(tx, erasure) {
    await condemnTrash(tx, erasure)
    await condemnWritings(tx, erasure)
  },
  async purge(scope, erasure) {
    await purgeCreatives(scope, erasure)
    return erasure.person && eraseFromTree(scope, erasure.person)
  },
})
