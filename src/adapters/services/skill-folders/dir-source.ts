import * as nodeFs from 'node:fs'
import { basename, join, resolve, sep } from 'node:path'
import { checkLimit, decodeText, LIMITS } from '../../../domain/core/index.js'
import {
  mergeDiscoveries,
  parseSkill,
  QUARANTINE_SUBDIR,
  type ReadYaml,
  SKILL_FILE_NAME,
} from '../../../domain/skills/index.js'
import {
  type Discovery,
  PleachError,
  type Skill,
  type SkillSource,
  type SkipError,
  type Yaml,
} from '../../../ports/index.js'
import {
  bytesOf,
  codeOf,
  entriesOf,
  type Entry,
  inFolder,
  overlapping,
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
  /** Nothing in it is served, whatever links lead there. Nor is anything in a `skills-quarantine`. */
  readonly quarantine?: string
}

interface Place {
  readonly path: string
  /** Unknown for a link that is yet to be followed. */
  readonly real?: string
  readonly depth: number
}

interface SkillFolder {
  readonly path: string
  readonly real: string
  readonly entries: readonly Entry[]
  readonly file: Entry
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
    const { found, skipped } = this.walk()
    const skills: Skill[] = []
    const yaml = found.length > 0 ? await this.options.yaml?.reader() : undefined
    for (const folder of found) {
      try {
        skills.push(this.read(folder, yaml))
      } catch (error) {
        skipped.push({ path: folder.path + sep + folder.file.name, reason: reasonOf(error) })
      }
    }
    return mergeDiscoveries([{ skills, skipped }])
  }

  /** The folder's own time would miss a grouped skill, and a file written after its folder. */
  async stamp(): Promise<string> {
    const stamps = this.walk().found.map(({ path, real, file }) => {
      try {
        const { mtimeMs, size } = this.fs.statSync(real + sep + file.name)
        return `${path} ${mtimeMs} ${size}`
      } catch {
        return path
      }
    })
    return stamps.join('\n')
  }

  /** Level by level and links last, so the nearest of a name wins and no link renames a skill. */
  private walk(): { found: SkillFolder[]; skipped: SkipError[] } {
    const found: SkillFolder[] = []
    const skipped: SkipError[] = []
    const visited = new Set<string>()
    const folders: Place[] = []
    const links: Place[] = [{ path: this.dir, depth: 0 }]

    for (let place = links.shift(); place; place = folders.shift() ?? links.shift()) {
      const { path, depth } = place
      try {
        const real = place.real ?? this.follow(path)
        // A link may lead back up, or to a skill that was found by another way.
        if (visited.has(real)) continue
        if (!place.real && depth > 0 && !this.fs.statSync(real).isDirectory()) continue
        visited.add(real)

        const entries = entriesOf(this.fs, real)
        const file =
          entries.find(({ name }) => name === SKILL_FILE_NAME) ??
          entries.find(({ name }) => name.toLowerCase() === SKILL_FILE_NAME.toLowerCase())
        if (file) found.push({ path, real, entries, file })
        if ((file && depth > 0) || depth === DEEPEST_SKILL) continue

        for (const entry of entries.filter(isOrdinary)) {
          const below = path + sep + entry.name
          if (entry.isSymbolicLink()) links.push({ path: below, depth: depth + 1 })
          else if (entry.isDirectory())
            folders.push({ path: below, real: real + sep + entry.name, depth: depth + 1 })
        }
      } catch (error) {
        if (depth > 0 || codeOf(error) !== 'ENOENT') skipped.push({ path, reason: reasonOf(error) })
      }
    }
    return { found, skipped }
  }

  private follow(link: string): string {
    const { quarantine } = this.options
    const real = String(this.fs.realpathSync(link))
    if (
      real.split(sep).includes(QUARANTINE_SUBDIR) ||
      (quarantine !== undefined && overlapping(this.fs, quarantine)(real))
    )
      throw new PleachError('forbidden', 'It leads to a quarantine, which is never served.')
    return real
  }

  private read({ path, real, entries, file }: SkillFolder, yaml: ReadYaml | undefined): Skill {
    const { fs } = this
    const source = file.isFile() ? real + sep + file.name : this.follow(real + sep + file.name)
    if (!file.isFile() && !fs.statSync(source).isFile())
      throw new PleachError('invalid', 'It is not a file.')

    const document = parseSkill(textOf(fs, source), { folder: basename(path), yaml })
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
    // A spread followed by more fields takes several times as long.
    return Object.assign(document, {
      warnings,
      path: path + sep + file.name,
      realPath: source,
      assets: listed,
      readAsset: async (name: string) =>
        inFolder(path, () =>
          this.readWithin(
            real,
            listed.find((asset) => asset === name),
          ),
        ),
    })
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
        this.assetsIn(root, `${name}/`, this.readableIn(join(root, name)), assets)
    }
    return assets
  }

  /** The skill is still served if a folder of its assets cannot be read. */
  private readableIn(folder: string): Entry[] {
    try {
      return entriesOf(this.fs, folder)
    } catch {
      return []
    }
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

/** Reading as UTF-8 is much the quickest way, and only what it garbles needs a look at the bytes. */
function textOf(fs: SkillFileSystem, path: string): string {
  const text = String(fs.readFileSync(path, 'utf8'))
  const isSurelySmall = text.length * 3 <= LIMITS.skillBytes.max
  if (isSurelySmall && !text.includes('\ufffd') && !text.includes('\0')) return text

  const bytes = bytesOf(fs, path)
  checkLimit(LIMITS.skillBytes, 'It', bytes.length)
  return decodeText(bytes, 'The file')
}

function isOrdinary({ name }: Entry): boolean {
  return !name.startsWith('.') && name !== 'node_modules' && name !== QUARANTINE_SUBDIR
}

function reasonOf(error: unknown): string {
  if (error instanceof PleachError) return error.message
  if (codeOf(error) === '') return `It cannot be read (${String(error)}).`
  return codeOf(error) === 'ELOOP'
    ? 'It is a loop of links.'
    : `It cannot be read (${codeOf(error)}).`
}
