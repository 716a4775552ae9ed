import * as nodeFs from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { unique } from '../../../domain/core/index.js'
import {
  DEFAULT_DIR,
  MultiSource,
  PROJECT_DIR_AGENTS,
  PROJECT_DIR_CLAUDE,
  PROJECT_DIR_PLEACH,
  QUARANTINE_SUBDIR,
} from '../../../domain/skills/index.js'
import { PleachError, type SkillServices } from '../../../ports/index.js'
import { DirQuarantine } from './dir-quarantine.js'
import { DirSource, type FolderOptions } from './dir-source.js'
import { overlapping, type SkillFileSystem } from './file-system.js'

const CONVENTIONAL = [PROJECT_DIR_PLEACH, PROJECT_DIR_AGENTS, PROJECT_DIR_CLAUDE]

export interface ResolveOptions extends FolderOptions {
  /** Folders that come before all others. */
  readonly dirs?: readonly string[]
  /** Its conventional folders come next. It also holds the quarantine. */
  readonly project?: string
  /** Its conventional folders come last. */
  readonly home?: string
}

/** Highest precedence first. */
export function resolveSources(options: ResolveOptions): DirSource[] {
  const { dirs = [], project, home } = options
  const conventional = [project, home].flatMap((base) =>
    base === undefined ? [] : CONVENTIONAL.map((dir) => join(base, dir)),
  )
  const quarantine = project === undefined ? undefined : quarantineOf(project)
  return unique([...dirs, ...conventional].map((dir) => resolve(dir))).map(
    (dir) => new DirSource(dir, { quarantine, ...options }),
  )
}

/** The folders of a workspace. It refuses a quarantine that would be served. */
export function skillFolders(options: ResolveOptions): SkillServices {
  const { project, fs = nodeFs } = options
  const all = resolveSources(options)
  const aboveCount = resolveSources({ ...options, home: undefined }).length
  const sources = {
    above: new MultiSource(all.slice(0, aboveCount)),
    below: new MultiSource(all.slice(aboveCount)),
  }
  if (project === undefined) return sources

  const active = resolve(project, DEFAULT_DIR)
  const quarantine = quarantineOf(project)
  refuseOverlap(
    fs,
    quarantine,
    all.map(({ dir }) => dir),
  )
  return { ...sources, quarantine: new DirQuarantine(quarantine, active, fs) }
}

function quarantineOf(project: string): string {
  return resolve(project, dirname(DEFAULT_DIR), QUARANTINE_SUBDIR)
}

export function refuseOverlap(
  fs: SkillFileSystem,
  quarantine: string,
  served: readonly string[],
): void {
  const clash = served.find(overlapping(fs, quarantine))
  if (clash === undefined) return
  throw new PleachError(
    'invalid',
    `The skills folder ${clash} overlaps the quarantine ${quarantine}, so drafts would be served unreviewed. Choose a folder outside it.`,
  )
}
