import { PleachError, type SkillSummary } from '../../ports/index.js'
import type { OutsideScope } from '../core/index.js'
import { PENDING_STATES, skillVersions } from './lifecycle.js'
import { neighboursOf } from './novelty.js'
import { vetCandidate } from './quarantine.js'

/** A draft of either kind. One in quarantine has no version. */
export interface WaitingDraft extends SkillSummary {
  readonly version?: number
  readonly body: string
}

/** The other waiting drafts that have its name, and then those with a description like its own. */
export async function draftsLike(
  outside: OutsideScope,
  draft: Pick<WaitingDraft, 'name' | 'version' | 'description'>,
): Promise<WaitingDraft[]> {
  const stored = await outside.read(({ tx }) =>
    skillVersions.find(tx, { index: 'state', equal: [PENDING_STATES] }),
  )
  const all: WaitingDraft[] = [
    ...stored.sort((a, b) => b.id - a.id),
    ...(await quarantined(outside)),
  ]
  const others = all.filter(({ name, version }) => name !== draft.name || version !== draft.version)

  const { similar, likely } = neighboursOf(draft.description, others)
  const alike = new Set([...likely, ...similar])
  return [
    ...others.filter(({ name }) => name === draft.name),
    ...others.filter(({ name }) => name !== draft.name && alike.has(name)),
  ]
}

export function draftLabel({ name, version }: Pick<WaitingDraft, 'name' | 'version'>): string {
  return version === undefined ? `${name} in quarantine` : `version ${version} of ${name}`
}

/** One that could never be promoted is no rival. */
async function quarantined({ services }: OutsideScope): Promise<WaitingDraft[]> {
  const { quarantine } = services.skills
  const drafts: WaitingDraft[] = []
  for (const name of (await quarantine?.list()) ?? []) {
    try {
      const candidate = await quarantine?.read(name)
      if (candidate) drafts.push(vetCandidate(name, candidate, await services.yaml.reader()))
    } catch (error) {
      if (!(error instanceof PleachError)) throw error
    }
  }
  return drafts
}
