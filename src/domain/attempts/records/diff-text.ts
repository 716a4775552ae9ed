import { counted, formatNumber, toJson } from '../../core/index.js'
import { shortCommit } from '../notices.js'
import type { ChangedFile, DiffPage, DiffSize } from './diff-command.js'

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
