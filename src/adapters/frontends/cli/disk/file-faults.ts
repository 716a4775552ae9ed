import { PleachError } from '../../../../ports/index.js'

const CAUSES: Readonly<Record<string, string>> = {
  EEXIST: 'it exists. Name another file, or add --force',
  ENOENT: 'there is no such folder. Check the path',
  EISDIR: 'it is a folder. Name a file',
  EACCES: 'you may not write there. Name another file',
  ENOSPC: 'the disk is full. Free some space and try again',
}

export function codeOf(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : ''
}

export function unwritable(path: string, code: string, cause?: unknown): PleachError {
  return new PleachError(
    code === 'EEXIST' ? 'conflict' : 'invalid',
    `Cannot write ${path}: ${CAUSES[code] ?? `the system says ${code}. Check the path`}.`,
    { cause },
  )
}
