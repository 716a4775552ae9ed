import { PleachError, type Quarantine, type SkillSummary } from '../../ports/index.js'
import type { OutsideScope } from '../core/index.js'
import {
  type Drafter,
  type DraftRequest,
  type DraftResult,
  DraftReview,
  sanitiseDraft,
} from './draft.js'
import type { ReadYaml } from './front-matter.js'
import { addVersion, refuseCollision, type SkillVersion } from './lifecycle.js'
import { requireCandidate, vetCandidate } from './quarantine.js'

/** A workspace with a verified caller, as the handler of an `outside` command has it. */
export type SkillRepository = Pick<OutsideScope, 'write'>

/** Keeps drafts as inactive versions in the store. It never touches what is served. */
export class LifecycleDrafter implements Drafter {
  private readonly review: DraftReview

  constructor(
    private readonly repository: SkillRepository | undefined,
    inventory: readonly SkillSummary[],
  ) {
    this.review = new DraftReview(inventory)
  }

  draft(request: DraftRequest): Promise<DraftResult> {
    return this.draftIn(this.repository, request)
  }

  /** The caller owns the version, so a draft needs both a caller and a workspace. */
  async draftIn(
    repository: SkillRepository | undefined,
    request: DraftRequest,
  ): Promise<DraftResult> {
    if (!repository)
      throw new PleachError(
        'unauthenticated',
        'A draft in the store needs a workspace and a caller to own it. Sign in first.',
      )
    const { draft, result } = this.review.review(request)
    const { version } = await repository.write((scope) => addVersion(scope, draft))
    return { version, ...result }
  }
}

export function newLifecycleDrafter(
  repository: SkillRepository | undefined,
  inventory: readonly SkillSummary[],
): LifecycleDrafter {
  return new LifecycleDrafter(repository, inventory)
}

export interface LegacyImport {
  readonly quarantine: Quarantine
  readonly name: string
  /** The skills whose names it may not take. */
  readonly inventory: readonly SkillSummary[]
  /** The caller, unless given. */
  readonly ownerId?: number
  readonly yaml?: ReadYaml
}

/** Copies a quarantined candidate into the store, as a draft that has yet to be evaluated. */
export async function importLegacyDraft(
  repository: SkillRepository,
  { quarantine, name, inventory, ownerId, yaml }: LegacyImport,
): Promise<SkillVersion> {
  const skill = vetCandidate(name, await requireCandidate(quarantine, name), yaml)
  if (skill.disableModelInvocation) {
    throw new PleachError(
      'conflict',
      `The draft ${name} has disable-model-invocation, which a version in the store cannot keep. Use "pleach skills promote ${name}".`,
    )
  }

  const draft = sanitiseDraft(skill, [])
  refuseCollision(name, inventory)
  return repository.write((scope) => addVersion(scope, draft, ownerId))
}
