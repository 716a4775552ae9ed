import { PleachError, type SkillSummary } from '../../ports/index.js'
import { checkLimit, cleanText, firstFew, isoTime, LIMITS, quoted, toJson } from '../core/index.js'
import { isForModels } from './for-models.js'
import { scanForInjection } from './injection.js'
import { requireSkillName } from './names.js'
import { neighboursOf } from './novelty.js'
import { fitDescription } from './parse-skill.js'

export const MODEL_ORIGIN = 'model'

const NEIGHBOURS_NAMED = 20

const HIDING = /[\u202a-\u202e\u2066-\u2069\x1b\u{e0020}-\u{e007e}]/u
/** The one honest use of tag characters: the flags of England, Scotland and the like. */
const REGIONAL_FLAG = /\u{1f3f4}[\u{e0030}-\u{e0039}\u{e0061}-\u{e007a}]{3,6}\u{e007f}/gu

/** A skill that a model proposes. None of it is trusted. */
export interface DraftRequest {
  readonly name: string
  readonly description: string
  readonly body: string
}

export interface DraftResult {
  /** Of a draft in quarantine. */
  readonly path?: string
  /** Of a draft in the store. */
  readonly version?: number
  readonly similarSkills: readonly string[]
  readonly likelyDuplicates: readonly string[]
  readonly warnings: readonly string[]
}

/** Keeps a draft where no agent loads it. It rejects with a `PleachError`, and then keeps nothing. */
export interface Drafter {
  draft(request: DraftRequest): Promise<DraftResult>
}

export interface DraftOptions {
  /** For `drafted_at`. */
  readonly now?: () => number
  /** From over 0 to 1. Any other value is ignored. */
  readonly similarityThreshold?: number
  /** With `false`, an empty body or one with invisible characters is let through. The scan still runs. */
  readonly neutralValidation?: boolean
}

export type DraftOption = DraftOptions

export function withClock(now: () => number): DraftOption {
  return { now }
}

export function withSimilarityThreshold(threshold: number): DraftOption {
  return threshold > 0 && threshold <= 1 ? { similarityThreshold: threshold } : {}
}

export function withNeutralValidation(enabled: boolean): DraftOption {
  return { neutralValidation: enabled }
}

/** What every drafter does before it keeps anything, against the skills there were at its start. */
export class DraftReview {
  private readonly comparable: readonly SkillSummary[]
  private readonly names: ReadonlySet<string>

  constructor(
    existing: readonly SkillSummary[],
    private readonly options: DraftOptions = {},
  ) {
    // The model is told which skills are alike, so those for people only are left out.
    this.comparable = existing.filter(isForModels)
    this.names = new Set(existing.map(({ name }) => name))
  }

  review(request: DraftRequest): { draft: DraftRequest; result: DraftResult } {
    const warnings: string[] = []
    const draft = sanitiseDraft(request, warnings, this.options.neutralValidation)
    const threshold = withSimilarityThreshold(
      this.options.similarityThreshold ?? 0,
    ).similarityThreshold
    const { similar, likely } = neighboursOf(draft.description, this.comparable, threshold)

    const alike = [...new Set([...likely, ...similar])]
    if (alike.length > 0) {
      warnings.push(
        `Its description is similar to that of ${firstFew(alike, 5)}. Consider using or improving that skill instead.`,
      )
    }
    if (this.names.has(draft.name)) warnings.push(`A skill named ${draft.name} is in use already.`)
    return {
      draft,
      result: {
        similarSkills: similar.slice(0, NEIGHBOURS_NAMED),
        likelyDuplicates: likely.slice(0, NEIGHBOURS_NAMED),
        warnings,
      },
    }
  }
}

/** The draft as it will be kept and read back. */
export function sanitiseDraft(
  request: DraftRequest,
  warnings: string[],
  isStrict = true,
): DraftRequest {
  const name = requireSkillName(request.name)
  checkLimit(LIMITS.text, 'The body', request.body.length)
  checkLimit(LIMITS.text, 'The description', request.description.length)
  refuseInjection('description', request.description)
  refuseInjection('body', request.body)

  const description = fitDescription(cleanText(request.description), warnings)
  // Shortening the description can turn harmless text into an injection marker.
  refuseInjection('description', description)
  const body = cleanText(request.body).replace(/\r\n?/g, '\n')
  if (description === '')
    throw new PleachError('invalid', 'A skill needs a description. Say in one line when to use it.')
  if (!isStrict) return { name, description, body }

  if (body.trim() === '')
    throw new PleachError('invalid', 'A skill needs a body. Give its instructions, in Markdown.')
  if (HIDING.test(`${description}\n${body}`.replace(REGIONAL_FLAG, ''))) {
    throw new PleachError(
      'invalid',
      'The draft holds characters that hide or reorder text for its reviewer. Take them out.',
    )
  }
  return { name, description, body }
}

export function refuseInjection(part: string, text: string): void {
  const { marker, found } = scanForInjection(text)
  if (!found) return
  throw new PleachError(
    'invalid',
    `The ${part} holds ${quoted(marker)}, which reads as an injection: an attempt to override instructions or roles. Reword it.`,
    { details: { marker } },
  )
}

/** Every value is quoted on one line, so none can add a key or end the front matter. */
export function renderDraft(
  { name, description, body }: DraftRequest,
  draftedAt: number,
  agent?: string,
): string {
  const scalar = (text: string) =>
    toJson(text).replace(/[\ufeff\ufffe\uffff]/g, (one) => `\\u${one.charCodeAt(0).toString(16)}`)
  const header = [
    `name: ${scalar(name)}`,
    `description: ${scalar(description)}`,
    'metadata:',
    `  origin: ${MODEL_ORIGIN}`,
    `  drafted_at: "${isoTime(draftedAt)}"`,
    ...(agent === undefined ? [] : [`  drafted_by: ${scalar(agent)}`]),
  ]
  return `---\n${header.join('\n')}\n---\n\n${body}\n`
}
