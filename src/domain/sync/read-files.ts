import { PleachError } from '../../ports/index.js'
import type { Services } from '../core/index.js'
import { type PlanFile, type Reading, readPlanFile } from '../planning/index.js'
import type { SyncInput } from './input.js'
import { resolveMarkers } from './markers/resolve-markers.js'
import type { Reader } from './markers/version.js'
import { type Base, knownFrom } from './merge/index.js'

export interface Files {
  /** With git's conflicts resolved. */
  readonly file: PlanFile
  readonly since: PlanFile | undefined
}

/** One call may check, preview, rehearse and retry, and parses each of its texts only once. */
const readers = new WeakMap<SyncInput, { reading: Reading; read: Reader }>()

export async function readFiles(
  services: Services,
  input: SyncInput,
  reading: Reading,
  base: Base,
): Promise<Files> {
  const { markdown = '', since, ancestor } = input
  const read = readerOf(services, input, reading)
  const known = () => knownFrom(base)
  const file = await read(await resolveMarkers(markdown, { read, known, ancestor }))
  if (since === undefined) return { file, since }

  // Nobody can repair an old commit, so a version that cannot be read must not stop every sync.
  const older = await read(since).catch((error: unknown) => {
    if (error instanceof PleachError) return undefined
    throw error
  })
  return { file, since: older }
}

function readerOf(services: Services, input: SyncInput, reading: Reading): Reader {
  const earlier = readers.get(input)
  if (earlier?.reading.inOrder === reading.inOrder && earlier.reading.allTasks === reading.allTasks)
    return earlier.read

  const files = new Map<string, Promise<PlanFile>>()
  const read: Reader = (text) => {
    const file = files.get(text) ?? readPlanFile(services, text, reading)
    files.set(text, file)
    return file
  }
  readers.set(input, { reading, read })
  return read
}
