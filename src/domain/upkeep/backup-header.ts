import * as z from 'zod'
import { PleachError } from '../../ports/index.js'
import {
  type Format,
  isName,
  type ModuleRecord,
  OWNERS,
  RECORDED_HOOKS,
  tableFault,
} from '../core/index.js'

/** The first line of a backup. */
export interface Header {
  readonly version: number
  readonly steps: readonly string[]
  /** The hosts' modules whose rows it holds. */
  readonly modules: readonly ModuleRecord[]
}

export function headerLine(format: Format, modules: readonly ModuleRecord[]): string {
  return JSON.stringify({
    pleach_backup: format.version,
    steps: format.steps.map(({ name }) => name),
    ...(modules.length > 0 && { modules }),
  })
}

export function readHeader(json: unknown, format: Format): Header {
  const header = z
    .object({
      pleach_backup: z.int().min(1),
      steps: z.array(z.string()).default([]),
      modules: z.unknown().default([]),
    })
    .safeParse(json).data
  if (!header) throw notABackup()

  const { pleach_backup: version, steps } = header
  if (version > format.version)
    throw new PleachError(
      'invalid',
      `The backup has format version ${version}, and this pleach reads up to ${format.version}. Upgrade pleach.`,
    )

  const modules = readModules(header.modules)
  if (!modules) throw damaged('the modules in its first line cannot be read')
  return { version, steps, modules }
}

/** Tables may be made from these, so they get the checks that a module's own get. */
function readModules(json: unknown): ModuleRecord[] | undefined {
  const index = z.object({ columns: z.array(z.string()), unique: z.boolean() })
  const table = z.object({
    schema: z.object({
      name: z.string(),
      columns: z.record(z.string(), z.enum(['integer', 'real', 'text', 'boolean', 'bytes'])),
      indexes: z.record(z.string(), index),
      searchable: z.string().optional(),
    }),
    transient: z.boolean().optional(),
    belongsTo: z.record(z.string(), z.enum(OWNERS)).optional(),
  })
  const record = z.object({
    name: z.string().refine(isName),
    steps: z.array(z.string()),
    tables: z.array(table.refine((facts) => tableFault(facts) === undefined)),
    hooks: z.array(z.enum(RECORDED_HOOKS)),
  })
  return z.array(record).safeParse(json).data
}

export function notABackup(): PleachError {
  return new PleachError(
    'invalid',
    'This is not a pleach backup: it lacks the first line of one. Name a file that "pleach backup" wrote.',
  )
}

export function damaged(what: string): PleachError {
  return new PleachError(
    'invalid',
    `The backup is damaged: ${what}. Nothing was restored. Copy or make it again.`,
  )
}
