import * as nodeFs from 'node:fs'
import { basename, join, resolve, sep } from 'node:path'
import { checkLimit, LIMITS } from '../../domain/commands/limits.js'
import { PleachError } from '../../domain/commands/refusal.js'
import { QUARANTINE_SUBDIR, SKILL_FILE_NAME } from '../../domain/skills/constants.js'
import type { ReadYaml } from '../../domain/skills/front-matter.js'
import { parseSkill } from '../../domain/skills/parse-skill.js'
import { mergeDiscoveries } from '../../domain/skills/sources.js'
import { decodeText } from '../../domain/commands/decode-text.js'
import type { Discovery, Skill, SkillSource, SkipError, Yaml } from '../../ports/index.js'
import {
  bytesOf,
  codeOf,
  entriesOf,
  type Entry,
  inFolder,
  type SkillFileSystem,
  unlessMissing,
} from './file-system.js'

/** A skill may be grouped one or two folders deeper than usual. */
const DEEPEST_SKILL = 3
const DEEPEST_ASSET = 8
const MOST_ASSETS = 1000

export interface FolderOptions {
  /** `node:fs` unless given. */
  readonly fs?: SkillFileSystem
  readonly yaml?: Yaml
}

/** The skills in one folder. */
export class DirSource implements SkillSource {
  readonly dir: string
  private readonly fs: SkillFileSystem

  constructor(
    dir: string,
    private readonly options: FolderOptions = {},
  ) {
    this.dir = resolve(dir)
    this.fs = options.fs ?? nodeFs
  }

  async discover(): Promise<Discovery> {
    const { fs } = this
    const skills: Skill[] = []
    const skipped: SkipError[] = []
    const visited = new Set<string>()
    const found: { path: string; real: string; entries: Entry[]; file: Entry }[] = []

    const visit = (path: string, knownReal: string | undefined, depth: number): void => {
      try {
        const real = knownReal ?? String(fs.realpathSync(path))
        // A link may lead back up, or to a skill that was found by another way.
        if (visited.has(real) || (!knownReal && !fs.statSync(real).isDirectory())) return
        if (!knownReal && real.split(sep).includes(QUARANTINE_SUBDIR))
          throw new PleachError('forbidden', 'It leads into a quarantine, which is never served.')
        visited.add(real)

        const entries = entriesOf(fs, real)
        const file =
          entries.find(({ name }) => name === SKILL_FILE_NAME) ??
          entries.find(({ name }) => name.toLowerCase() === SKILL_FILE_NAME.toLowerCase())
        if (file) found.push({ path, real, entries, file })
        if ((file && depth > 0) || depth === DEEPEST_SKILL) return

        const below = entries.filter(
          (entry) => isOrdinary(entry) && entry.name !== QUARANTINE_SUBDIR,
        )
        for (const entry of below)
          if (entry.isDirectory())
            visit(path + sep + entry.name, real + sep + entry.name, depth + 1)
        for (const entry of below)
          if (entry.isSymbolicLink()) visit(path + sep + entry.name, undefined, depth + 1)
      } catch (error) {
        if (depth > 0 || codeOf(error) !== 'ENOENT') skipped.push({ path, reason: reasonOf(error) })
      }
    }
    visit(this.dir, undefined, 0)

    const yaml = found.length > 0 ? await this.options.yaml?.reader() : undefined
    for (const { path, real, entries, file } of found) {
      try {
        skills.push(this.read(path, real, entries, file, yaml))
      } catch (error) {
        skipped.push({ path: path + sep + file.name, reason: reasonOf(error) })
      }
    }
    return mergeDiscoveries([{ skills, skipped }])
  }

  async stamp(): Promise<string> {
    try {
      const { mtimeMs, size } = this.fs.statSync(this.dir)
      return `${mtimeMs}.${size}`
    } catch {
      return 'none'
    }
  }

  private read(
    path: string,
    real: string,
    entries: readonly Entry[],
    file: Entry,
    yaml: ReadYaml | undefined,
  ): Skill {
    const { fs } = this
    const source = real + sep + file.name
    if (!file.isFile() && !fs.statSync(source).isFile())
      throw new PleachError('invalid', 'It is not a file.')
    const bytes = bytesOf(fs, source)
    checkLimit(LIMITS.skillBytes, 'It', bytes.length)

    const document = parseSkill(decodeText(bytes, 'this file'), { folder: basename(path), yaml })
    const assets = this.assetsIn(
      real,
      '',
      entries.filter((entry) => entry !== file),
    )
    const warnings =
      assets.length > MOST_ASSETS
        ? [...document.warnings, `Only its first ${MOST_ASSETS} files are listed.`]
        : document.warnings
    const listed = assets.slice(0, MOST_ASSETS)
    return {
      ...document,
      warnings,
      path: path + sep + file.name,
      assets: listed,
      readAsset: async (name) =>
        inFolder(path, () =>
          this.readWithin(
            real,
            listed.find((asset) => asset === name),
          ),
        ),
    }
  }

  /** Links to folders are not followed, and a link to a file counts only if it stays inside. */
  private assetsIn(
    root: string,
    prefix: string,
    entries: readonly Entry[],
    assets: string[] = [],
  ): string[] {
    for (const entry of entries) {
      if (!isOrdinary(entry) || assets.length > MOST_ASSETS) continue
      const name = prefix + entry.name
      if (entry.isFile() || (entry.isSymbolicLink() && this.fileWithin(root, name)))
        assets.push(name)
      else if (entry.isDirectory() && name.split('/').length < DEEPEST_ASSET)
        this.assetsIn(root, `${name}/`, entriesOf(this.fs, join(root, name)), assets)
    }
    return assets
  }

  /** Checked again, since a listed file may have been swapped for a link. */
  private readWithin(root: string, name: string | undefined): Uint8Array | undefined {
    const file = name === undefined ? undefined : this.fileWithin(root, name)
    if (!file) return undefined
    checkLimit(LIMITS.skillBytes, 'That file', file.size)
    return unlessMissing(() => bytesOf(this.fs, file.path))
  }

  private fileWithin(root: string, name: string): { path: string; size: number } | undefined {
    try {
      const path = String(this.fs.realpathSync(join(root, name)))
      const stats = this.fs.statSync(path)
      return path.startsWith(root + sep) && stats.isFile()
        ? { path, size: Number(stats.size) }
        : undefined
    } catch {
      return undefined
    }
  }
}

function isOrdinary({ name }: Entry): boolean {
  return !name.startsWith('.') && name !== 'node_modules'
}

function reasonOf(error: unknown): string {
  if (error instanceof PleachError) return error.message
  if (codeOf(error) === '') throw error
  return codeOf(error) === 'ELOOP'
    ? 'It is a loop of links.'
    : `It cannot be read (${codeOf(error)}).`
}
