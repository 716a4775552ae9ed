import { lstatSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { quoted } from '../../../../domain/core/index.js'
import { tiedPath } from '../../../../domain/sync/index.js'
import { PleachError } from '../../../../ports/index.js'
import { readTextFile, saveTextFile } from '../disk/text-file.js'
import { TIED_LIST } from './list-place.js'

const HEADER = '# The plans that `pleach sync` keeps in step with the tree. Commit this file.'
const REPOSITORY = /^repository\s*:\s*(\S*)$/i
/** Two branches that each tie a file conflict here, and both are right. */
const CONFLICT_MARKER = /^([<|=>])\1{6}( |$)/
const FLAGS = { '--in-order': 'in_order', '--all-tasks': 'all_tasks' } as const

export interface ListedFile {
  readonly file: string
  readonly in_order: boolean
  readonly all_tasks: boolean
}

/** What every clone knows of the ties, whatever its store. */
export interface TiedList {
  /** Tells the project from others on a server, also in a shallow clone or after its history was rewritten. */
  readonly repository: string | undefined
  readonly files: readonly ListedFile[]
}

export async function readTiedList(top: string): Promise<TiedList> {
  const lines = linesOf((await readTextFile(listAt(top)))?.text ?? '')
  const files = new Map(lines.flatMap(entriesOf).map((entry) => [entry.file, entry]))
  return { repository: lines.map(repositoryOf).find(Boolean), files: [...files.values()] }
}

export interface ListChange {
  readonly repository?: string
  readonly put?: ListedFile
  readonly drop?: string
}

/** Other lines stay as they are, and a list of no files goes. True if anything changed. */
export async function changeTiedList(top: string, change: ListChange): Promise<boolean> {
  const path = listAt(top)
  for (;;) {
    const read = await readTextFile(path)
    const before = read ? linesOf(read.text) : [HEADER]
    const after = changed(before, change)
    if (after.join('\n') === before.join('\n')) return false

    if (after.flatMap(entriesOf).length === 0) {
      rmSync(path, { force: true })
      return true
    }
    const end = read?.text.includes('\r\n') ? '\r\n' : '\n'
    if (saveTextFile(path, after.join(end) + end, read)) return true
  }
}

/** A repository may bring a link of this name, through which a sync would write to any file. */
function listAt(top: string): string {
  const path = join(top, TIED_LIST)
  if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path
  throw new PleachError(
    'invalid',
    `${path} is a link, which a sync does not follow. Remove it, or put a plain file in its place.`,
  )
}

function changed(before: readonly string[], { repository, put, drop }: ListChange): string[] {
  const lines = before.filter(
    (line) => !CONFLICT_MARKER.test(line) && (drop === undefined || fileOf(line) !== drop),
  )
  if (!put) return lines

  const at = lines.findIndex((line) => fileOf(line) === put.file)
  if (at >= 0) {
    const isSame = entriesOf(lines[at] ?? '', at).map(lineOf)[0] === lineOf(put)
    return isSame ? lines : lines.with(at, lineOf(put))
  }

  if (repository && !lines.some(repositoryOf))
    lines.splice(lines[0]?.startsWith('#') ? 1 : 0, 0, `repository: ${repository}`)
  // In order, so that two branches seldom add their lines at one place.
  const next = lines.findIndex((line) => (fileOf(line) ?? '') > put.file)
  return lines.toSpliced(next < 0 ? lines.length : next, 0, lineOf(put))
}

function linesOf(text: string): string[] {
  return text.replace(/(\r\n?|\n)$/, '').split(/\r\n?|\n/)
}

function repositoryOf(line: string): string | undefined {
  return REPOSITORY.exec(line.trim())?.[1]
}

function fileOf(line: string): string | undefined {
  return entriesOf(line, 0)[0]?.file
}

/** One, or none for a line that names no file. */
function entriesOf(line: string, at: number): ListedFile[] {
  const text = line.trim()
  if (text === '' || text.startsWith('#') || CONFLICT_MARKER.test(text) || REPOSITORY.test(text))
    return []

  const refusal = (fault: string) =>
    new PleachError(
      'invalid',
      `Line ${at + 1} of ${TIED_LIST} ${fault}. Write a path from the top of the project, then --in-order or --all-tasks if it needs them.`,
    )
  const [, quotedPath, plainPath, rest = ''] =
    /^(?:"([^"]+)"|(.+?))(\s+(?:--|[-–—](?:in|all)\b|#\s).*)?$/.exec(text) ?? []
  const path = quotedPath ?? plainPath ?? ''
  const file = tiedPath(path)
  if (file === undefined) throw refusal(`has ${quoted(path)}, which is no path in the project`)

  const flags = rest.replace(/\s#.*/, '').replaceAll('_', '-').split(/\s+/).filter(Boolean)
  const unknown = flags.find((flag) => !Object.hasOwn(FLAGS, flag))
  if (unknown) throw refusal(`has ${quoted(unknown)}, which is no flag of a tied file`)
  return [
    { file, in_order: flags.includes('--in-order'), all_tasks: flags.includes('--all-tasks') },
  ]
}

function lineOf(entry: ListedFile): string {
  const flags = Object.entries(FLAGS).flatMap(([flag, key]) => (entry[key] ? [flag] : []))
  const needsQuotes = /^[\s#]|\s$|\s[-–—#]|:/.test(entry.file)
  return [needsQuotes ? `"${entry.file}"` : entry.file, ...flags].join(' ')
}
