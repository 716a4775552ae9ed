import type { Reader, Writer } from '../../../ports/index.js'
import { defineTable, integer, oneOf, present, type RowOf, text } from '../../core/index.js'
import { type Attempt, attempts } from '../attempts.js'
import type { Report } from '../report-input.js'

/** The characters of patch that are kept of one file, and of all. The repository has the rest. */
const FILE_PATCH_LENGTH = 200_000
const ALL_PATCHES_LENGTH = 4_000_000

export type Omission = 'binary' | 'too_large'

/** By the id of their attempt: the size of the work that it last submitted. */
export const diffs = defineTable('attempt_diffs', {
  columns: {
    commit: text,
    base: text,
    /** How many different commits the attempt has submitted. */
    submissions: integer,
    files: integer,
    /** The changed files of which the worker sent nothing, not even the name. */
    more_files: integer,
    added: integer,
    removed: integer,
  },
})

export const diffFiles = defineTable('attempt_files', {
  columns: {
    attempt_id: integer,
    /** From 0. */
    position: integer,
    path: text,
    old_path: text,
    status: text,
    added: integer,
    removed: integer,
    omitted: oneOf<Omission | ''>(),
    patch_length: integer,
  },
  indexes: { attempt: ['attempt_id', 'position'] },
})

/** By the id of their file. A separate table, so that a list of the files loads no long text. */
export const patches = defineTable('attempt_patches', { columns: { text } })

export type Diff = RowOf<typeof diffs>
export type DiffFile = RowOf<typeof diffFiles>

/** Keeps the diff of the work that was just submitted, in place of the one before. */
export async function storeDiff(
  tx: Writer,
  { id, commit, base }: Attempt,
  { diff = [], more_files = 0 }: Pick<Report, 'diff' | 'more_files'>,
): Promise<void> {
  const before = await diffs.getOne(tx, id)
  if (before) await deleteDiffs(tx, [id])

  const ids = await diffFiles.reserveIds(tx, diff.length)
  let room = ALL_PATCHES_LENGTH
  const kept = diff.map((sent, position) => {
    const { path, old_path = '', status = '', added, removed, binary, truncated } = sent
    // Half a patch would pass for the whole change, and would not apply.
    const isTooLarge = truncated || sent.patch.length > Math.min(room, FILE_PATCH_LENGTH)
    const omitted: DiffFile['omitted'] = binary ? 'binary' : isTooLarge ? 'too_large' : ''
    const patch = omitted === '' ? sent.patch : ''
    room -= patch.length

    const place = { id: present(ids[position], 'id of a file'), attempt_id: id, position }
    const file = { path, old_path, status, added, removed, omitted, patch_length: patch.length }
    return { file: { ...place, ...file }, patch: { id: place.id, text: patch } }
  })

  await diffFiles.insertLater(
    tx,
    kept.map(({ file }) => file),
  )
  await patches.insertLater(
    tx,
    kept.map(({ patch }) => patch).filter((patch) => patch.text !== ''),
  )
  await diffs.insertLater(tx, [
    {
      id,
      commit,
      base,
      submissions: (before?.submissions ?? 0) + (before?.commit === commit ? 0 : 1),
      files: diff.length,
      more_files,
      added: diff.reduce((sum, file) => sum + file.added, 0),
      removed: diff.reduce((sum, file) => sum + file.removed, 0),
    },
  ])
}

export async function deleteDiffs(tx: Writer, attemptIds: readonly number[]): Promise<void> {
  const files = await diffFiles.find(tx, { index: 'attempt', equal: [attemptIds] })
  await patches.delete(tx, files)
  await diffFiles.delete(tx, files)
  await diffs.delete(
    tx,
    attemptIds.map((id) => ({ id })),
  )
}

/** Whether whoever has looked at the work on this task can only have seen the present commit. */
export async function isOnlySubmission(tx: Reader, { id, creative_id }: Attempt): Promise<boolean> {
  const [diff, first] = await Promise.all([
    diffs.getOne(tx, id),
    attempts.first(tx, { index: 'creative', equal: [creative_id] }),
  ])
  return diff?.submissions === 1 && first?.id === id
}
