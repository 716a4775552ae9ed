import * as nodeFs from 'node:fs'
import { join, resolve } from 'node:path'
import { checkLimit, LIMITS } from '../../../domain/core/index.js'
import { requireSkillName, SKILL_FILE_NAME, validSkillName } from '../../../domain/skills/index.js'
import { type Candidate, PleachError, type Quarantine } from '../../../ports/index.js'
import {
  bytesOf,
  codeOf,
  entriesOf,
  inFolder,
  type SkillFileSystem,
  unlessMissing,
} from './file-system.js'

const EVERYTHING = { recursive: true, force: true } as const

/** Drafts as `NAME/SKILL.md` in one folder, which are promoted into another. */
export class DirQuarantine implements Quarantine {
  private readonly dir: string
  private readonly activeDir: string | undefined

  constructor(
    dir: string,
    activeDir?: string,
    private readonly fs: SkillFileSystem = nodeFs,
  ) {
    this.dir = resolve(dir)
    this.activeDir = activeDir && resolve(activeDir)
  }

  async list(): Promise<string[]> {
    const entries =
      inFolder(this.dir, () => unlessMissing(() => entriesOf(this.fs, this.dir))) ?? []
    return entries.map(({ name }) => name).filter(validSkillName)
  }

  async read(name: string): Promise<Candidate | undefined> {
    return inFolder(this.dir, () => this.candidateIn(this.folderOf(name)))
  }

  async write(name: string, text: string): Promise<string> {
    const { fs } = this
    const folder = this.folderOf(name)
    const path = join(folder, SKILL_FILE_NAME)
    return inFolder(this.dir, () => {
      const existing = unlessMissing(() => fs.lstatSync(folder))
      if (existing && !existing.isDirectory()) {
        throw new PleachError(
          'conflict',
          `${folder} is a link or a file, so no draft is written there. Choose another name.`,
        )
      }
      this.staged(this.dir, text, (staging) =>
        existing
          ? fs.renameSync(join(staging, SKILL_FILE_NAME), path)
          : fs.renameSync(staging, folder),
      )
      return path
    })
  }

  /** It writes the very bytes that it checked, so a change at the last moment cannot slip through. */
  async promote(
    name: string,
    digest: string,
  ): Promise<{ path: string } | 'missing' | 'changed' | 'taken'> {
    const { fs, activeDir } = this
    if (!activeDir)
      throw new PleachError(
        'conflict',
        'This quarantine has no folder to promote into. Give it one.',
      )

    const target = join(activeDir, requireSkillName(name))
    return inFolder(activeDir, () => {
      const candidate = this.candidateIn(this.folderOf(name))
      if (!candidate) return 'missing'
      if (candidate.digest !== digest || candidate.strays.length > 0) return 'changed'

      const hasWon = this.staged(activeDir, candidate.bytes, (staging) => {
        // Making the folder is the step that only one of two promotions can take.
        if (!this.makeNew(target)) return false
        try {
          fs.renameSync(join(staging, SKILL_FILE_NAME), join(target, SKILL_FILE_NAME))
        } catch (error) {
          fs.rmdirSync(target)
          throw error
        }
        return true
      })
      if (!hasWon) return 'taken'

      fs.rmSync(this.folderOf(name), EVERYTHING)
      return { path: join(target, SKILL_FILE_NAME) }
    })
  }

  async discard(name: string): Promise<boolean> {
    const folder = this.folderOf(name)
    return inFolder(this.dir, () => {
      if (!unlessMissing(() => this.fs.lstatSync(folder))) return false
      this.fs.rmSync(folder, EVERYTHING)
      return true
    })
  }

  private folderOf(name: string): string {
    return join(this.dir, requireSkillName(name))
  }

  private candidateIn(folder: string): Candidate | undefined {
    const { fs } = this
    const path = join(folder, SKILL_FILE_NAME)
    const candidate = (bytes: Uint8Array, strays: string[]) => ({
      path,
      bytes,
      strays,
      digest: process
        .getBuiltinModule('node:crypto')
        .createHash('sha256')
        .update(bytes)
        .digest('hex'),
    })

    return unlessMissing(() => {
      if (!fs.lstatSync(folder).isDirectory())
        return candidate(new Uint8Array(), ['a link or file in place of its folder'])

      const strays = entriesOf(fs, folder)
        .filter((entry) => entry.name !== SKILL_FILE_NAME || !entry.isFile())
        .map(({ name }) => name)
      if (strays.includes(SKILL_FILE_NAME))
        return candidate(new Uint8Array(), [`a link or folder in place of ${SKILL_FILE_NAME}`])
      checkLimit(LIMITS.skillBytes, path, Number(fs.lstatSync(path).size))
      return candidate(bytesOf(fs, path), strays)
    })
  }

  /** Writes the file in a hidden folder, which discovery passes over, for `place` to rename. */
  private staged<T>(
    parent: string,
    content: string | Uint8Array,
    place: (staging: string) => T,
  ): T {
    const staging = join(parent, `.new-${crypto.randomUUID()}`)
    this.fs.mkdirSync(staging, { recursive: true })
    try {
      this.fs.writeFileSync(join(staging, SKILL_FILE_NAME), content, { flag: 'wx' })
      return place(staging)
    } finally {
      this.fs.rmSync(staging, EVERYTHING)
    }
  }

  private makeNew(folder: string): boolean {
    try {
      this.fs.mkdirSync(folder)
      return true
    } catch (error) {
      if (codeOf(error) === 'EEXIST') return false
      throw error
    }
  }
}
