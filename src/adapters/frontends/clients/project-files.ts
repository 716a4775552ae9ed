import {
  accessSync,
  constants,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { PleachError } from '../../../ports/index.js'
import { type FileEdit, Unfit } from './client.js'

const BOM = '\uFEFF'

export interface PlannedFile extends Pick<FileEdit, 'path' | 'startsPleach'> {
  readonly state: 'created' | 'updated' | 'unchanged' | 'removed' | 'absent'
  write(): void
}

/** Works out a file's new text and writes nothing, so that one bad file can stop them all. */
export function planFile(folder: string, edit: FileEdit): PlannedFile {
  const file = join(folder, edit.path)
  const planned = (state: PlannedFile['state'], write = () => {}): PlannedFile => ({
    path: edit.path,
    startsPleach: edit.startsPleach,
    state,
    write,
  })

  return namingFaults(file, () => {
    const exists = existsSync(file)
    const before = exists ? readText(file) : ''
    const bom = before.startsWith(BOM) ? BOM : ''
    const after = edit.apply(before.slice(bom.length))
    if (bom + after === before) return planned(exists ? 'unchanged' : 'absent')

    // Behind a link, the file is also another's.
    const isLinked = () => realpathSync(file) !== join(realpathSync(folder), edit.path)
    if (after === '' && isLinked()) return planned('unchanged')

    checkWritable(after === '' ? dirname(file) : file)
    if (after === '') return planned('removed', () => removeFile(file))
    return planned(exists ? 'updated' : 'created', () => {
      mkdirSync(dirname(file), { recursive: true })
      // In place, which keeps a link and the file's mode.
      writeFileSync(file, bom + after)
    })
  })
}

/** Empty if there is no such file. */
export function projectText(folder: string, path: string): string {
  const file = join(folder, path)
  return namingFaults(file, () => (existsSync(file) ? readText(file) : ''))
}

function namingFaults<T>(file: string, work: () => T): T {
  try {
    return work()
  } catch (error) {
    throw new PleachError(
      'invalid',
      `${file} ${reasonOf(error)}. Nothing was changed. Fix it, and connect again.`,
    )
  }
}

function removeFile(file: string): void {
  rmSync(file)
  if (readdirSync(dirname(file)).length === 0) rmdirSync(dirname(file))
}

function readText(file: string): string {
  const bytes = readFileSync(file)
  const text = bytes.toString()
  if (bytes.includes(0) || !bytes.equals(Buffer.from(text))) throw new Unfit('is not UTF-8 text')
  return text
}

function checkWritable(path: string): void {
  try {
    accessSync(path, constants.W_OK)
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw error
    checkWritable(dirname(path))
  }
}

function reasonOf(error: unknown): string {
  if (error instanceof Unfit) return error.message
  const code = codeOf(error)
  if (code === undefined) throw error
  if (code === 'EISDIR') return 'is a folder'
  if (code === 'ENOTDIR') return 'has a file in place of one of its folders'
  return `cannot be read or written (${code})`
}

function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error ? String(error.code) : undefined
}
