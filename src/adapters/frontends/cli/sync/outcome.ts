import type { SyncAnswer } from '../../../../domain/sync/index.js'
import { EXIT_CODES, type PleachError } from '../../../../ports/index.js'

interface OfFile {
  /** From the top of the project, where that is known. */
  readonly file: string
  /** From the current folder. */
  readonly path: string
}

export interface Synced extends OfFile {
  readonly kind: 'synced'
  readonly answer: SyncAnswer
  /** In a dry run, the file's text. */
  readonly before?: string
  readonly renamedFrom?: string
  readonly isListChanged?: boolean
  /** The file was saved, and a worker's branch that is yet to be merged changes it too. */
  readonly unmerged?: string
}

/** What became of one file. */
export type Outcome =
  | Synced
  | (OfFile & { readonly kind: 'skipped'; readonly why: string })
  | (OfFile & { readonly kind: 'untied'; readonly isListChanged: boolean })
  | (OfFile & { readonly kind: 'refused'; readonly refusal: PleachError })

/** That of the first refusal, since a file that was not synced matters more than a conflict. */
export function exitCodeOf(outcomes: readonly Outcome[], isCheck: boolean): number {
  const refused = outcomes.find((outcome) => outcome.kind === 'refused')
  if (refused) return refused.refusal.exit_code

  const fails = ({ counts, in_step }: SyncAnswer) => (isCheck ? !in_step : counts.conflicts > 0)
  return outcomes.some((one) => one.kind === 'synced' && fails(one.answer))
    ? EXIT_CODES.conflict
    : 0
}
