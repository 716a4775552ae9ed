import * as nodeFs from 'node:fs'
import type { Command } from '../../../domain/core/index.js'
import {
  describeSkillTool,
  type Drafter,
  type DraftOption,
  type DraftOptions,
  draftToolOver,
  expandSkill,
  isForModels,
  MultiSource,
  nameTaken,
  promoteCandidate,
  QuarantineDrafter,
  refuseStrays,
  requireCandidate,
  skillToolOver,
} from '../../../domain/skills/index.js'
import type { Discovery, SkillSource, SkillSummary } from '../../../ports/index.js'
import { DirQuarantine } from './dir-quarantine.js'
import { DirSource, type FolderOptions } from './dir-source.js'
import { refuseOverlap } from './resolve-sources.js'

// Skills on their own, for a host with its own catalog of tools and no workspace around them.

export type Source = SkillSource
export type Tool = Command
export type DraftTool = Command

export function discover(dir: string, options?: FolderOptions): Promise<Discovery> {
  return new DirSource(dir, options).discover()
}

/** What some sources held at one moment. */
export class FsSource implements SkillSource {
  constructor(private readonly found: Discovery) {}

  async discover(): Promise<Discovery> {
    return this.found
  }
}

export async function newFsSource(
  ...sources: SkillSource[]
): Promise<{ source: FsSource; skipped: Discovery['skipped'] }> {
  const found = await new MultiSource(sources).discover()
  return { source: new FsSource(found), skipped: found.skipped }
}

/** Adds one `Skill` tool to the catalog, if the source has any skill that a model may load. */
export async function registerSource(catalog: Tool[], source: SkillSource): Promise<Discovery> {
  const found = await source.discover()
  if (found.skills.some(isForModels))
    catalog.push(skillToolOver(async () => found, describeSkillTool(found.skills)))
  return found
}

export function register(
  catalog: Tool[],
  dir: string,
  options?: FolderOptions,
): Promise<Discovery> {
  return registerSource(catalog, new DirSource(dir, options))
}

/** Each skill as `/name`. */
export interface SkillCommandSource {
  list(): Promise<SkillSummary[]>
  /** The prompt for a line such as `/review src`; `undefined` if it names no skill. */
  expand(line: string): Promise<string | undefined>
}

/** With a list before the source, only the skills on that list are commands. */
export function newSkillCommandSource(
  ...args:
    [source: SkillSource] | [only: readonly Pick<SkillSummary, 'name'>[], source: SkillSource]
): SkillCommandSource {
  const [only, source] = args.length === 1 ? [undefined, args[0]] : args
  const names = only && new Set(only.map(({ name }) => name))
  const offered = async () =>
    (await source.discover()).skills.filter(({ name }) => names?.has(name) ?? true)

  return {
    list: async () => (await offered()).map(({ name, description }) => ({ name, description })),
    async expand(line) {
      const [, name, typed] = /^\/(\S+)\s*(.*)$/s.exec(line.trim()) ?? []
      const skill = (await offered()).find((candidate) => candidate.name === name)
      return skill && expandSkill(skill, typed)
    },
  }
}

export function newDraftTool(drafter: Drafter): DraftTool {
  if (typeof drafter?.draft !== 'function')
    throw new TypeError('newDraftTool needs a drafter, such as a DirDrafter.')
  return draftToolOver((request) => drafter.draft(request))
}

/** Writes drafts as `NAME/SKILL.md` in a quarantine folder, which must not be a served one. */
export class DirDrafter extends QuarantineDrafter {
  constructor(
    quarantineDir: string,
    existing: readonly SkillSummary[] = [],
    ...options: (DraftOption & Pick<FolderOptions, 'fs'>)[]
  ) {
    const merged = options.reduce<DraftOptions & Pick<FolderOptions, 'fs'>>(
      (all, one) => ({ ...all, ...one }),
      {},
    )
    super(new DirQuarantine(quarantineDir, undefined, merged.fs), existing, {
      ...merged,
      now: merged.now ?? Date.now,
    })
  }
}

export function newDirDrafter(...args: ConstructorParameters<typeof DirDrafter>): DirDrafter {
  return new DirDrafter(...args)
}

export async function readCandidate(
  quarantineDir: string,
  name: string,
  { fs }: FolderOptions = {},
): Promise<Uint8Array> {
  const candidate = await requireCandidate(new DirQuarantine(quarantineDir, undefined, fs), name)
  // A link is never followed, and must not pass for an empty file.
  if (candidate.bytes.length === 0) refuseStrays(name, candidate)
  return candidate.bytes
}

/** It asks nobody: show `readCandidate` to a person first. `digest` is the SHA-256, in hex, of what they saw. */
export async function promote(
  quarantineDir: string,
  activeDir: string,
  name: string,
  options: FolderOptions & { digest?: string } = {},
): Promise<string> {
  const { fs = nodeFs, yaml, digest } = options
  refuseOverlap(fs, quarantineDir, [activeDir])
  const quarantine = new DirQuarantine(quarantineDir, activeDir, fs)
  await requireCandidate(quarantine, name)
  // The skill of that name may lie deeper, in a group.
  const { skills } = await discover(activeDir, options)
  if (skills.some((skill) => skill.name === name)) throw nameTaken(name)

  return promoteCandidate(quarantine, name, {
    digest,
    yaml: await yaml?.reader(),
  })
}
