import { PleachError, type Skill } from '../../ports/index.js'
import { fingerprint, type Services, toJson } from '../core/index.js'
import type { SkillVersion } from './lifecycle.js'

/** The skills of one name in the folders, on either side of the store. */
export interface Namesakes {
  readonly above?: Skill
  readonly below?: Skill
}

/** A skill that holds the name now. */
export interface Holder {
  /** Its path, or `version 2`. */
  readonly source: string
  readonly description: string
  readonly body: string
}

/** What promoting a draft would come to. */
export interface Outlook {
  /**
   * - `new`: no skill has its name.
   * - `replaces`: it takes over from an earlier version.
   * - `older`: it would take over from a later version.
   * - `hides`: it would be served in place of a skill in the home folder.
   * - `shadowed`: a skill in a folder would still be served.
   * - `taken`: it is in quarantine, and cannot be promoted under a name in use.
   */
  readonly effect: 'new' | 'replaces' | 'older' | 'hides' | 'shadowed' | 'taken'
  /** What agents would be served afterwards. */
  readonly summary: string
  readonly served?: Holder
}

export async function namesakesOf({ skills }: Services, name: string): Promise<Namesakes> {
  const [above, below] = await Promise.all(
    [skills.above, skills.below].map(async (source) =>
      (await source?.discover())?.skills.find((skill) => skill.name === name),
    ),
  )
  return { above, below }
}

export function servedOf({ above, below }: Namesakes, active?: SkillVersion): Holder | undefined {
  const inFolder = (skill?: Skill) =>
    skill && { source: skill.path, description: skill.description, body: skill.body }
  const stored = active && {
    source: `version ${active.version}`,
    description: active.description,
    body: active.body,
  }
  return inFolder(above) ?? stored ?? inFolder(below)
}

export function versionOutlook(
  draft: SkillVersion,
  namesakes: Namesakes,
  active?: SkillVersion,
): Outlook {
  const served = servedOf(namesakes, active)
  if (!served) return newOutlook(draft.name)

  const outlook = (effect: Outlook['effect'], summary: string) => ({ effect, summary, served })
  const instead = `Agents will be served version ${draft.version} in place of ${served.source}`
  if (namesakes.above) {
    return outlook(
      'shadowed',
      `Agents will still be served ${served.source}, which comes before the store. Version ${draft.version} has no effect here until that is removed.`,
    )
  }
  if (!active) return outlook('hides', `${instead}, a skill in the home folder, which it hides.`)
  if (active.version > draft.version)
    return outlook('older', `${instead}, which is newer. What that changed is undone.`)

  const draftedAt = draft.steps[0]?.at ?? 0
  const liveSince = active.steps.at(-1)?.at ?? 0
  const caution =
    draftedAt < liveSince ? ' It was drafted before that went live, and may lack its changes.' : ''
  return outlook('replaces', `${instead}.${caution}`)
}

export function quarantineOutlook(name: string, served: Holder | undefined): Outlook {
  if (!served) return newOutlook(name)
  const summary = `Agents are served ${served.source} under this name, and a draft in quarantine never replaces a skill.`
  return { effect: 'taken', summary, served }
}

function newOutlook(name: string): Outlook {
  return { effect: 'new', summary: `Agents will be served this as the new skill ${name}.` }
}

/** Whether promotion would be useless, or would lose something that the person may want. */
export function needsForce({ effect }: Outlook): boolean {
  return effect === 'shadowed' || effect === 'hides' || effect === 'older'
}

export function stampOf({ effect, served }: Outlook): string {
  return fingerprint(toJson([effect, served ?? null]))
}

export function refuseIfChanged(
  { name, version }: SkillVersion,
  outlook: Outlook,
  stamp?: string,
): void {
  if (stamp === undefined || stamp === stampOf(outlook)) return
  throw new PleachError(
    'conflict',
    `What is served as ${name} changed after it was shown, so version ${version} was not promoted. Review it again.`,
  )
}
