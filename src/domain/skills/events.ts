import { isGuest } from '../access/index.js'
import { eventKind, knownTo } from '../core/index.js'
import { skillVersions } from './lifecycle.js'

export const versionEvents = eventKind(skillVersions, {
  subject: 'skill_version',
  fields: { owner_id: 'owner', replaced: null },
  ...knownTo((actor) => !isGuest(actor)),
})
