import {
  type Candidate,
  PleachError,
  type Quarantine,
  type SkillDocument,
  type SkillSummary,
} from '../../ports/index.js'
import { quoted } from '../core/index.js'
import {
  type Drafter,
  type DraftOptions,
  type DraftRequest,
  type DraftResult,
  DraftReview,
  MODEL_ORIGIN,
  refuseInjection,
  renderDraft,
} from './draft.js'
import type { ReadYaml } from './front-matter.js'
import { requireSkillName } from './names.js'
import { parseSkill, writtenName } from './parse-skill.js'

/** Keeps drafts in a quarantine, stamped with where they came from. */
export class QuarantineDrafter implements Drafter {
  private readonly review: DraftReview

  constructor(
    private readonly quarantine: Quarantine,
    existing: readonly SkillSummary[],
    private readonly options: DraftOptions & Required<Pick<DraftOptions, 'now'>>,
    /** The name of the agent that drafts, which is told the outcome. */
    private readonly agent?: string,
  ) {
    this.review = new DraftReview(existing, options)
  }

  async draft(request: DraftRequest): Promise<DraftResult> {
    const { draft, result } = this.review.review(request)
    return {
      path: await this.quarantine.write(
        draft.name,
        renderDraft(draft, this.options.now(), this.agent),
      ),
      ...result,
    }
  }
}

export async function requireCandidate(quarantine: Quarantine, name: string): Promise<Candidate> {
  const candidate = await quarantine.read(requireSkillName(name))
  if (candidate) return candidate
  throw missingCandidate(name)
}

export function missingCandidate(name: string): PleachError {
  return new PleachError(
    'not_found',
    `No draft named ${name} is in quarantine. "pleach skills drafts" lists those that are.`,
  )
}

/** What a candidate says, if it may leave the quarantine. Anyone could have put it there. */
export function vetCandidate(name: string, candidate: Candidate, yaml?: ReadYaml): SkillDocument {
  refuseStrays(name, candidate)

  const text = textOf(candidate)
  const skill = parseSkill(text, { folder: name, yaml })
  if (skill.metadata.origin !== MODEL_ORIGIN) {
    throw new PleachError(
      'conflict',
      `The draft ${name} has no provenance: its front matter lacks "origin: model", so SkillDraft did not write it. Reject it.`,
    )
  }
  refuseInjection('draft', text)
  // Escapes in YAML can spell what the file itself does not show.
  const { description, license = '', compatibility = '', metadata, allowedTools } = skill
  const values = [description, license, compatibility, ...allowedTools]
  for (const value of [...values, ...Object.entries(metadata).flat()])
    refuseInjection('front matter', value)

  refuseOtherName(name, writtenName(text, yaml))
  return skill
}

/** A skill is served under its folder's name, so that has to be the name that its reviewer reads. */
function refuseOtherName(name: string, written: string): void {
  if (written === name) return
  const found = written === '' ? 'has no name' : `calls itself ${quoted(written)}`
  throw new PleachError(
    'conflict',
    `The draft ${name} ${found} in its front matter, so SkillDraft did not write it. Reject it.`,
  )
}

export function refuseStrays(name: string, candidate: Candidate): void {
  const [stray] = candidate.strays
  if (stray !== undefined) {
    throw new PleachError(
      'conflict',
      `The draft ${name} holds ${quoted(stray)}, and a draft is one plain SKILL.md, with no other file or link. Reject it.`,
    )
  }
}

/** With a digest, only the candidate that was reviewed under it is promoted. */
export async function promoteCandidate(
  quarantine: Quarantine,
  name: string,
  options: { digest?: string; yaml?: ReadYaml } = {},
): Promise<string> {
  const candidate = await requireCandidate(quarantine, name)
  const isReviewed = (options.digest ?? candidate.digest) === candidate.digest
  if (isReviewed) vetCandidate(name, candidate, options.yaml)

  const outcome = isReviewed ? await quarantine.promote(name, candidate.digest) : 'changed'
  if (outcome === 'missing') throw missingCandidate(name)
  if (outcome === 'taken') throw nameTaken(name)
  if (outcome === 'changed')
    throw new PleachError(
      'conflict',
      `The draft ${name} changed after it was shown, so it was not promoted. Review it again.`,
    )
  return outcome.path
}

export function nameTaken(name: string): PleachError {
  return new PleachError(
    'conflict',
    `A skill named ${name} already exists, and is never overwritten. Remove that one, or draft this under another name.`,
  )
}

export function textOf({ bytes, path }: Candidate): string {
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes)
  } catch {
    throw new PleachError(
      'invalid',
      `${path} is not UTF-8 text, so it cannot be reviewed. Reject it.`,
    )
  }
}
