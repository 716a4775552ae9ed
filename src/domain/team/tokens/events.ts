import { eventKind, knownTo } from '../../core/index.js'
import { tokens } from './tokens.js'

export const tokenEvents = eventKind(tokens, {
  subject: 'token',
  fields: { hash: null },
  ...knownTo((actor) => actor.operator),
})
