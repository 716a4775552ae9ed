import { type AttentionKind, checksum, type Scope, step } from '../core/index.js'
import { isCurator } from './curator.js'
import { PENDING_STATES, versionsIn } from './lifecycle.js'

// A draft's own words are left out: nobody has reviewed them, and a model may read this list.

const quarantinedDrafts: AttentionKind = {
  kind: 'skill_draft',
  heading: 'Skill drafts',
  async find(scope, { after }) {
    const { services } = scope
    if (!decides(scope)) return []

    // A folder that cannot be read must not take the rest of the list, or a brief, down with it.
    const names = await services.skills.quarantine?.list().catch((error: unknown) => {
      services.onFault?.(error)
      return []
    })
    return (names ?? [])
      .map((name) => ({
        id: parseInt(checksum(name), 36) + 1,
        title: `The draft ${name} waits in quarantine.`,
        next: [step('Review it', 'skill_review', { name })],
      }))
      .filter(({ id }) => id > after)
      .sort((a, b) => a.id - b.id)
  },
}

const pendingVersions: AttentionKind = {
  kind: 'skill_version',
  heading: 'Versions of skills',
  async find(scope, { after, limit }) {
    if (!decides(scope)) return []

    const rows = await versionsIn(scope.tx, PENDING_STATES, { gt: [after], limit })
    return rows.map(({ id, name, version, state, steps }) => ({
      id,
      title: `Version ${version} of the skill ${name} is ${state === 'draft' ? 'a draft' : state}, and not active yet.`,
      since: steps[0]?.at,
      next: [step('Review it', 'skill_version', { name, version })],
    }))
  },
}

export const skillAttention = [quarantinedDrafts, pendingVersions]

function decides({ actor, readOnly }: Scope): boolean {
  return !readOnly && actor.kind === 'person' && isCurator(actor)
}
