export {
  actorByExternalId,
  type ActorRef,
  actors,
  actorsById,
  allActors,
  type CallerRef,
  callerLookup,
  callerRef,
  findActor,
  insertActor,
  isDeactivated,
  type NewActor,
  requireActive,
  requireCaller,
  saveActor,
  type StoredActor,
} from './actors.js'
export { refuseDeactivated } from './deactivation.js'
export { mayHaveLevel } from './entitled.js'
export { refuseErased } from './erase-person.js'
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
export {
  findActorFor,
  isKnownAt,
  isKnownTo,
  resolveActor,
  resolveEvenDeactivated,
  unknownActor,
} from './resolve-actor.js'
export { isGuest, OWNER_ID } from './roles.js'
export {
  Access,
  addShares,
  EVERYONE,
  loadAccess,
  loadAccessOf,
  loadOwnAccess,
  ownsAlone,
  setShare,
  sharedAt,
  shares,
} from './shares.js'
