import { accessSync, constants, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { PleachError } from '../../../ports/index.js'
import { type FileEdit, Unfit } from './client.js'

const BOM = '\uFEFF'

export interface PlannedFile {
  readonly path: string
  readonly state: 'created' | 'updated' | 'unchanged'
  write(): void
}

/** Works out a file's new text and writes nothing, so that one bad file can stop them all. */
export function planFile(folder: string, edit: FileEdit): PlannedFile {
  const file = join(folder, edit.path)
  try {
    const exists = existsSync(file)
    const before = exists ? readText(file) : ''
    const bom = before.startsWith(BOM) ? BOM : ''
    const after = bom + edit.apply(before.slice(bom.length))
    if (after === before) return { path: edit.path, state: 'unchanged', write() {} }

    checkWritable(file)
    return {
      path: edit.path,
      state: exists ? 'updated' : 'created',
      write() {
        mkdirSync(dirname(file), { recursive: true })
        // In place, which keeps a link and the file's mode.
        writeFileSync(file, after)
      },
    }
  } catch (error) {
    throw new PleachError(
      'invalid',
      `${file} ${reasonOf(error)}. Nothing was changed. Fix it, and connect again.`,
    )
  }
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
