import * as fs from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { decodeText, LIMITS } from '../../../../domain/core/index.js'
import { encodedLike } from '../../kit/encoded-like.js'
import { readBytes } from '../input.js'
import { codeOf, unwritable } from './file-faults.js'
import { statOf } from './listing.js'

const DRAFT = /^\.pleach-draft-[\da-f-]{36}\.tmp$/

/** A file as it was read. Its text has no byte order mark. */
export interface TextFile {
  readonly text: string
  readonly bytes: Buffer
}

/** None if there is no such file. */
export async function readTextFile(path: string): Promise<TextFile | undefined> {
  if (!statOf(path)) return undefined
  const bytes = await readBytes(path, LIMITS.importBytes)
  return { text: decodeText(bytes, path), bytes }
}

/**
 * Replaces a file whole or not at all, and keeps its encoding, its mode and any link to it.
 * False, with nothing written, if the file is no longer as it was read.
 */
export function saveTextFile(path: string, text: string, read: TextFile | undefined): boolean {
  const place = realPathOf(path)
  const draft = join(dirname(place), `.pleach-draft-${crypto.randomUUID()}.tmp`)
  let isDrafted = false
  try {
    if (!read) fs.mkdirSync(dirname(place), { recursive: true })
    // A rename would get past a file that is read-only.
    else fs.accessSync(place, fs.constants.W_OK)
    writeDraft(draft, encodedLike(read?.bytes, text), statOf(place))
    isDrafted = true

    const isAsRead = read ? fs.readFileSync(place).equals(read.bytes) : !fs.existsSync(place)
    if (isAsRead) fs.renameSync(draft, place)
    return isAsRead
  } catch (error) {
    if (codeOf(error) === 'ENOENT' && (read || isDrafted)) return false
    throw unwritable(path, codeOf(error), error)
  } finally {
    if (fs.existsSync(draft)) fs.rmSync(draft, { force: true })
  }
}

/** Removes what killed saves left beside a file. A save that is under way then gives false. */
export function removeDrafts(path: string): void {
  const folder = dirname(realPathOf(path))
  try {
    for (const name of fs.readdirSync(folder)) if (DRAFT.test(name)) fs.rmSync(join(folder, name))
  } catch {
    // The folder is yet to be made, or may not be written, which a save will say.
  }
}

/** With every link followed, also for a file that is not there. */
export function realPathOf(path: string): string {
  try {
    return fs.realpathSync.native(path)
  } catch {
    return dirname(path) === path ? path : join(realPathOf(dirname(path)), basename(path))
  }
}

function writeDraft(path: string, bytes: Buffer, like: fs.Stats | undefined): void {
  const file = fs.openSync(path, 'wx', like?.mode)
  try {
    if (like) fs.fchmodSync(file, like.mode)
    if (like && process.getuid?.() === 0) fs.fchownSync(file, like.uid, like.gid)
    fs.writeFileSync(file, bytes)
    fs.fsyncSync(file)
  } finally {
    fs.closeSync(file)
  }
}
