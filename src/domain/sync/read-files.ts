import { PleachError } from '../../ports/index.js'
import type { Services } from '../core/index.js'
import { type PlanFile, type Reading, readPlanFile } from '../planning/index.js'
import type { SyncInput } from './input.js'

export interface Files {
  readonly file: PlanFile
  readonly since: PlanFile | undefined
}

/** One call may check, preview, rehearse and retry, and parses its texts only once. */
const parsed = new WeakMap<SyncInput, { reading: Reading; files: Promise<Files> }>()

export function readFiles(services: Services, input: SyncInput, reading: Reading): Promise<Files> {
  const earlier = parsed.get(input)
  if (earlier?.reading.inOrder === reading.inOrder && earlier.reading.allTasks === reading.allTasks)
    return earlier.files

  const files = read(services, input, reading)
  parsed.set(input, { reading, files })
  return files
}

async function read(services: Services, input: SyncInput, reading: Reading): Promise<Files> {
  const { markdown = '', since } = input
  const file = await readPlanFile(services, markdown, reading)
  if (since === undefined) return { file, since }
  if (since === file.text) return { file, since: file }

  // Nobody can mend an old commit, so a version that cannot be read must not stop every sync.
  const older = await readPlanFile(services, since, reading).catch((error: unknown) => {
    if (error instanceof PleachError) return undefined
    throw error
  })
  return { file, since: older }
}
