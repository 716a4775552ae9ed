import { blockings } from './blockers.js'
import { claimants } from './claims.js'
import { creatives, descriptions } from './creatives.js'
import { events, pastDescriptions } from './history.js'
import { taggings } from './tags.js'
import { trashings } from './trash.js'

export const treeTables = [
  creatives,
  descriptions,
  taggings,
  blockings,
  claimants,
  trashings,
  events,
  pastDescriptions,
]
