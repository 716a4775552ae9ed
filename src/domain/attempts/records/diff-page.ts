import type { NextStep } from '../../../ports/index.js'
import { counted, formatNumber, toJson } from '../../core/index.js'
import type { AttemptStage } from '../../tree/index.js'
import { shortCommit } from '../words.js'
import type { Omission } from './diffs.js'

export interface DiffSize {
  readonly file_count: number
  readonly added: number
  readonly removed: number
  /** Changed files beyond `file_count`, which only the repository has. */
  readonly more_files?: number
}

export interface ChangedFile {
  readonly path: string
  readonly old_path?: string
  readonly status?: string
  readonly added: number
  readonly removed: number
  /** As git writes it, with its header. */
  readonly patch?: string
  /** These two come with a part of a patch that is spread over pages. */
  readonly patch_offset?: number
  readonly patch_length?: number
  /** Why it has no patch, and the command that shows it in the worker's repository. */
  readonly omitted?: Omission
  readonly git?: string
}

export interface DiffPage extends DiffSize {
  readonly attempt: number
  readonly creative_id: number
  readonly stage: AttemptStage
  readonly commit: string
  readonly base: string
  readonly files: readonly ChangedFile[]
  /** With `more_files`: the command that shows the whole change. */
  readonly git?: string
  readonly next_cursor?: string
  readonly next?: readonly NextStep[]
}

const PLAIN_PATH = /^[\w./@+-]+$/

/** The command to paste. A name is the agent's choice, so it is neither a pattern nor shell syntax. */
export function gitDiff(
  { base, commit }: { base: string; commit: string },
  paths: readonly string[],
): string {
  const words = paths.map((path) =>
    PLAIN_PATH.test(path) ? path : `':(top,literal)${path.replaceAll("'", "'\\''")}'`,
  )
  const only = words.length > 0 ? ` -- ${words.join(' ')}` : ''
  return `git diff ${shortCommit(base)} ${shortCommit(commit)}${only}`
}

/** `3 files, +40 -2`. */
export function sizeText({ file_count, more_files = 0, added, removed }: DiffSize): string {
  const uncounted = more_files > 0 ? ` in the first ${formatNumber(file_count)}` : ''
  return `${counted(file_count + more_files, 'file')}, +${formatNumber(added)} -${formatNumber(removed)}${uncounted}`
}

/** On one line, whatever it holds. */
export function fileName({ path, old_path }: ChangedFile): string {
  const shown = (name: string) => (/[\p{Cc}\p{Zl}\p{Zp}]/u.test(name) ? toJson(name) : name)
  return old_path ? `${shown(old_path)} → ${shown(path)}` : shown(path)
}

export function omissionText(file: ChangedFile): string {
  const cause = file.omitted === 'binary' ? 'binary' : 'too large to keep'
  return `${fileName(file)} is ${cause}. See it with: ${file.git?.replaceAll('\n', '␊')}`
}

export function moreFilesText({ more_files = 0, git }: DiffPage): string {
  return `${counted(more_files, 'more file')} changed. See all with: ${git}`
}

export function diffText(page: DiffPage): string {
  const files = page.files.map((file) => {
    if (file.omitted) return omissionText(file)
    return file.patch?.replace(/\n$/, '') ?? `${fileName(file)} +${file.added} -${file.removed}`
  })
  return [
    `Commit ${shortCommit(page.commit)} on ${shortCommit(page.base)}: ${sizeText(page)}`,
    ...files,
    ...(page.more_files && !page.next_cursor ? [moreFilesText(page)] : []),
  ].join('\n')
}
