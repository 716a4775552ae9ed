import { dirname, join } from 'node:path'
import { StoreError } from '../../../ports/index.js'

/** The part of `node:fs` that the store uses. memfs has it too. */
export interface FileSystem {
  mkdirSync(path: string, options: { recursive: true }): unknown
  readdirSync(path: string): readonly unknown[]
  openSync(path: string, flags: string): number
  fstatSync(file: number): { size: number | bigint; mtimeMs: number | bigint }
  readSync(file: number, into: Uint8Array, offset: number, length: number, position: number): number
  writeSync(
    file: number,
    from: Uint8Array,
    offset: number,
    length: number,
    position: number,
  ): number
  ftruncateSync(file: number, length: number): void
  fsyncSync(file: number): void
  closeSync(file: number): void
  renameSync(from: string, to: string): void
  unlinkSync(path: string): void
}

const CHUNK_BYTES = 1 << 20
const LINE_FEED = 0x0a

export const UNFINISHED = '.tmp'

const CAUSES: Readonly<Record<string, string>> = {
  ENOSPC: 'the disk is full. Free some space and try again',
  EDQUOT: 'the disk quota is used up. Free some space and try again',
  EACCES: 'it may not be written. Check its permissions',
  EPERM: 'it may not be written. Check its permissions',
  EROFS: 'it is on a read-only disk. Copy it to one that can be written',
  ENOTDIR: 'a part of its path is a file. Name a folder',
  EEXIST: 'a part of its path is a file. Name a folder',
}

export function codeOf(error: unknown): string {
  const source = error instanceof StoreError ? error.cause : error
  return typeof source === 'object' && source !== null && 'code' in source
    ? String(source.code)
    : ''
}

/** Without what an editor may have added: a byte order mark, a carriage return. */
function textOf(line: Buffer): string {
  return line.toString().replace(/^\ufeff|\r$/g, '')
}

/** The files of one store, by their names within its folder. Every fault is a `StoreError`. */
export class Folder {
  constructor(
    private readonly fs: FileSystem,
    readonly path: string,
  ) {}

  /** Empty for a folder that does not exist. */
  list(name = ''): string[] {
    return this.unlessMissing(() => this.fs.readdirSync(join(this.path, name)).map(String)) ?? []
  }

  subfolder(name: string): Folder {
    return new Folder(this.fs, join(this.path, name))
  }

  makeFolder(name: string): void {
    this.guard(() => this.fs.mkdirSync(join(this.path, name), { recursive: true }))
  }

  touch(name: string): void {
    this.withFile(name, 'wx', () => undefined)
  }

  remove(name: string): void {
    this.unlessMissing(() => this.fs.unlinkSync(join(this.path, name)))
  }

  /** Size, time and first bytes of the very same file; `undefined` if there is none. */
  peek(
    name: string,
    length: number,
  ): { size: number; modifiedAt: number; start: string } | undefined {
    return this.unlessMissing(() =>
      this.withFile(name, 'r', (file) => {
        const { size, mtimeMs } = this.fs.fstatSync(file)
        const start = Buffer.alloc(Math.min(length, Number(size)))
        const read = start.length > 0 ? this.fs.readSync(file, start, 0, start.length, 0) : 0
        return {
          size: Number(size),
          modifiedAt: Number(mtimeMs),
          start: start.toString('utf8', 0, read),
        }
      }),
    )
  }

  /** Calls back with each line from a position on, and the position after it. */
  readLines(
    name: string,
    from: number,
    onLine: (line: string, end: number, isWhole: boolean) => void,
  ): void {
    this.withFile(name, 'r', (file) => {
      const size = Number(this.fs.fstatSync(file).size)
      let pieces: Buffer[] = []
      for (let position = from; position < size;) {
        const buffer = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, size - position))
        const chunk = buffer.subarray(0, this.fs.readSync(file, buffer, 0, buffer.length, position))
        if (chunk.length === 0) break

        let start = 0
        for (
          let end = chunk.indexOf(LINE_FEED);
          end !== -1;
          end = chunk.indexOf(LINE_FEED, start)
        ) {
          const line = Buffer.concat([...pieces, chunk.subarray(start, end)])
          pieces = []
          start = end + 1
          onLine(textOf(line), position + start, true)
        }
        if (start < chunk.length) pieces.push(chunk.subarray(start))
        position += chunk.length
      }
      if (pieces.length > 0) onLine(textOf(Buffer.concat(pieces)), size, false)
    })
  }

  /** Replaces all from a position on, durably, and returns the new size. A fault takes it back. */
  writeFrom(name: string, position: number, lines: Iterable<string>): number {
    return this.withFile(name, 'r+', (file) => {
      try {
        if (Number(this.fs.fstatSync(file).size) > position) {
          this.fs.ftruncateSync(file, position)
          // Or a power cut could leave a mix of the old bytes and the new.
          this.fs.fsyncSync(file)
        }
        return this.writeLines(file, this.endLine(file, position), lines)
      } catch (error) {
        this.fs.ftruncateSync(file, position)
        throw error
      }
    })
  }

  /** After a crash the file is the old one or the new one, whole. Returns its size. */
  replace(name: string, lines: Iterable<string>): number {
    try {
      const size = this.withFile(name + UNFINISHED, 'w', (file) => this.writeLines(file, 0, lines))
      this.guard(() =>
        this.fs.renameSync(join(this.path, name + UNFINISHED), join(this.path, name)),
      )
      this.syncFolder(dirname(name))
      return size
    } catch (error) {
      // On a full disk, what was begun would keep it full.
      this.remove(name + UNFINISHED)
      throw error
    }
  }

  /** Makes the names in a folder durable. Windows neither can nor needs to. */
  syncFolder(name: string): void {
    if (process.platform !== 'win32')
      this.withFile(name, 'r', (folder) => this.fs.fsyncSync(folder))
  }

  damaged(what: string): StoreError {
    return new StoreError(
      'unavailable',
      `The store ${this.path} is damaged: ${what}. Bring back a copy of the folder, or restore a backup.`,
    )
  }

  /** An editor, or a crash, may have left the last line without its end. */
  private endLine(file: number, position: number): number {
    const last = Buffer.alloc(1)
    this.fs.readSync(file, last, 0, 1, position - 1)
    return last[0] === LINE_FEED ? position : this.writeLines(file, position, [''])
  }

  private writeLines(file: number, from: number, lines: Iterable<string>): number {
    let position = from
    let pending = ''
    const flush = (): void => {
      const bytes = Buffer.from(pending)
      for (let done = 0; done < bytes.length;)
        done += this.fs.writeSync(file, bytes, done, bytes.length - done, position + done)
      position += bytes.length
      pending = ''
    }

    for (const line of lines) {
      pending += `${line}\n`
      if (pending.length >= CHUNK_BYTES) flush()
    }
    flush()
    this.fs.fsyncSync(file)
    return position
  }

  private withFile<T>(name: string, flags: string, work: (file: number) => T): T {
    return this.guard(() => {
      const file = this.fs.openSync(join(this.path, name), flags)
      try {
        return work(file)
      } finally {
        this.closeQuietly(file)
      }
    })
  }

  private closeQuietly(file: number): void {
    try {
      this.fs.closeSync(file)
    } catch {
      // What was written has been synced, so this must not turn a commit into a failure.
    }
  }

  private unlessMissing<T>(work: () => T): T | undefined {
    try {
      return this.guard(work)
    } catch (error) {
      if (codeOf(error) === 'ENOENT') return undefined
      throw error
    }
  }

  private guard<T>(work: () => T): T {
    try {
      return work()
    } catch (error) {
      const code = codeOf(error)
      if (error instanceof StoreError || !/^E[A-Z]+$/.test(code)) throw error
      const cause =
        CAUSES[code] ?? `the disk refused a read or a write (${code}). Check it and try again`
      throw new StoreError('unavailable', `The store ${this.path} cannot be used: ${cause}.`, {
        cause: error,
      })
    }
  }
}
