export {
  actors,
  actorsById,
  allActors,
  findActor,
  insertActor,
  type NewActor,
  OWNER_ID,
  requireCaller,
  saveActor,
  type StoredActor,
} from './actors.js'
export { allows, LEVELS, limited, lower, requireLevel, requireOperator } from './levels.js'
export { accessModule } from './module.js'
export {
  ancestorIds,
  chainOf,
  INBOX_PATH,
  isInbox,
  isTrashed,
  isWithin,
  parentPlace,
  pathUnder,
  type Place,
  TOP_PATH,
  TRASH,
} from './place.js'
export { isKnownAt, isKnownTo, resolveActor, unknownActor } from './resolve-actor.js'
export {
  Access,
  addShares,
  EVERYONE,
  loadAccess,
  ownsAlone,
  setShare,
  sharedAt,
  shares,
} from './shares.js'
