import { existsSync } from 'node:fs'
import { basename, join } from 'node:path'
import { type ListedTie, tiedPath } from '../../../../domain/sync/index.js'
import { PleachError } from '../../../../ports/index.js'
import { statOf } from '../disk/listing.js'
import { realPathOf } from '../disk/text-file.js'
import { nameIn, pathFrom, pathTo, type Project } from './project.js'
import type { ListedFile } from './tied-list.js'

/** A list or a server may name any file, and only a plan is to be read and written. */
const PLAN_NAME = /^[^.]+$|\.(md|markdown|mdx|mdown|mkd|txt)$/i

/** A file to sync. */
export interface Plan {
  readonly project: Project
  /** From the top of the project. */
  readonly file: string
  /** From the current folder. */
  readonly path: string
  /** On the command line. */
  readonly isNamed: boolean
  /** Either is under an earlier name if the file was renamed. */
  readonly tie: ListedTie | undefined
  readonly listed: ListedFile | undefined
}

export async function namedPlan(
  project: Project,
  path: string,
  renamedFrom?: string,
): Promise<Plan> {
  requirePlainFile(path)
  const file = nameIn(project.top, path)
  if (file === undefined)
    throw new PleachError(
      'invalid',
      `${path} is not in the project at ${project.top}. Run pleach in the file's own project, or give --project.`,
    )

  const plan = { project, file, path, isNamed: true, ...knownAs(project, [file]) }
  if (plan.tie || !has(project, file)) return plan
  if (renamedFrom !== undefined)
    return { ...plan, ...knownAs(project, [file, oldName(project, renamedFrom)]) }

  const known = [...project.ties, ...project.list.files]
  if (known.every((one) => has(project, one.file))) return plan
  const names = (await project.history?.otherNames(file)) ?? []
  return { ...plan, ...knownAs(project, [file, ...names.filter((name) => !has(project, name))]) }
}

/** As a refusal gives it, from the top; or else from the current folder. */
function oldName({ top, ties }: Project, path: string): string {
  const name = [tiedPath(path), nameIn(top, path)].find((one) =>
    ties.some(({ file }) => file === one),
  )
  if (name !== undefined) return name
  throw new PleachError(
    'not_found',
    `${path} is not tied to the tree. Check --renamed-from against pleach sync_list.`,
  )
}

/** Every file that the store or the committed list has, under the name that it has here. */
export async function tiedPlans(project: Project): Promise<Plan[]> {
  const namesByFile = new Map<string, string[]>()
  for (const name of new Set([...project.ties, ...project.list.files].map(({ file }) => file))) {
    const file = has(project, name) ? name : await nameHere(project, name)
    namesByFile.set(file, [...(namesByFile.get(file) ?? []), name])
  }

  return [...namesByFile.keys()].sort().map((file) => ({
    project,
    file,
    path: pathTo(project, file),
    isNamed: false,
    ...knownAs(project, [file, ...(namesByFile.get(file) ?? [])]),
  }))
}

export function requirePlan({ project, file, path, isNamed }: Plan): void {
  requirePlainFile(path)
  const real = pathFrom(project.top, realPathOf(join(project.top, file)))
  if (real === undefined && !isNamed)
    throw new PleachError(
      'invalid',
      `${path} leads out of the project, so it is synced only when you name it.`,
    )

  const parts = (real ?? file).toLowerCase().split('/')
  if (parts.includes('.git') || !PLAN_NAME.test(basename(real ?? file)))
    throw new PleachError(
      'invalid',
      `${path} is no Markdown plan of the project. Name a file that ends in .md; for a tracker, use pleach import.`,
    )
}

function requirePlainFile(path: string): void {
  const found = statOf(path)
  if (found?.isDirectory())
    throw new PleachError(
      'invalid',
      `${path} is a folder. Name the plans in it, such as ${join(path, 'tasks.md')}.`,
    )
  if (found && !found.isFile())
    throw new PleachError(
      'invalid',
      `${path} is no ordinary file, so a sync cannot write back to it. Name a file.`,
    )
}

async function nameHere(project: Project, name: string): Promise<string> {
  const isFree = (other: string) =>
    has(project, other) && !project.ties.some(({ file }) => file === other)
  return (await project.history?.otherNames(name))?.find(isFree) ?? name
}

/** By the first of the names that each knows. */
function knownAs({ ties, list }: Project, names: readonly string[]): Pick<Plan, 'tie' | 'listed'> {
  const first = <T extends { file: string }>(all: readonly T[]) =>
    names.flatMap((name) => all.filter(({ file }) => file === name))[0]
  return { tie: first(ties), listed: first(list.files) }
}

function has({ top }: Project, file: string): boolean {
  return existsSync(join(top, file))
}
