import { eventKind } from '../core/index.js'
import { actors } from './actors.js'
import { isKnownTo } from './resolve-actor.js'
import { isGuest } from './roles.js'

export const actorEvents = eventKind(actors, {
  subject: 'actor',
  fields: { name_key: null, email_key: null, has_rule: null },
  placedBy: ['private', 'created_by'],
  locate: (rows) =>
    rows.map((row) => ({ id: row.id, private: row.private, created_by: row.created_by })),
  see: ({ actor }, all) =>
    all.filter((one) => (isGuest(actor) ? one.id === actor.id : isKnownTo(actor, one))),
})
