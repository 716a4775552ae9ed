import { PleachError } from '../../../ports/index.js'
import { formatNumber } from '../text/words.js'

/** Every limit of the product. The manual's table is generated from this one. */
export const LIMITS = {
  text: { max: 1_000_000, of: 'characters in a message or description' },
  name: { max: 200, of: 'characters in a name or tag' },
  query: { max: 500, of: 'characters in a query' },
  reason: { max: 1_000, of: 'characters in a reason' },
  path: { max: 500, of: 'characters in the path of a synced file' },
  tags: { max: 50, of: 'tags on a Creative' },
  blockers: { max: 100, of: 'blockers of a Creative' },
  externalId: { max: 255, of: 'characters in an external id' },
  fields: { max: 10_000, of: "characters in the JSON of a Creative's fields" },
  fieldsDepth: { max: 8, of: 'levels of nesting in those fields' },
  depth: { max: 100, of: 'levels in the tree' },
  importBytes: { max: 10 * 1024 * 1024, of: 'bytes in an import' },
  importLines: { max: 1_000_000, of: 'lines in a Markdown import' },
  importCreatives: { max: 100_000, of: 'Creatives in an import' },
  batch: { max: 1_000, of: 'operations in a batch' },
  topics: { max: 20, of: 'topics in one call' },
  branch: { max: 100, of: 'messages in a branch' },
  moved: { max: 1_000, of: 'messages moved at once' },
  recipients: { max: 50, of: 'recipients of a private message' },
  keywords: { max: 50, of: "keywords in an agent's rule" },
  aliases: { max: 20, of: 'aliases of a person who is erased' },
  notices: { max: 100, of: 'notices dismissed by key' },
  images: { max: 20, of: 'images on a message' },
  imageBytes: { max: 10 * 1024 * 1024, of: 'bytes in an image' },
  skillBytes: { max: 4 * 1024 * 1024, of: 'bytes in a file of a skill' },
  folderFiles: { max: 200, of: 'files in a folder of scripts' },
  folderFileBytes: { max: 256 * 1024, of: 'bytes in a file of that folder' },
  folderBytes: { max: 4 * 1024 * 1024, of: 'bytes in that whole folder' },
  entities: { max: 1000, of: 'entities in an environment' },
  runSteps: { max: 100_000, of: 'ctx calls in a run' },
  chainDepth: { max: 20, of: 'hops in a chain of turns and runs (its depth limit)' },
  chainTotal: { max: 1_000, of: 'turns and runs in a chain (its total limit)' },
  backlog: { max: 200, of: 'unfinished runs of a webhook or cron trigger' },
  stepChars: {
    max: 4_000_000,
    of: "characters in a run's input or result, or in one call's arguments or answer",
  },
  attemptText: {
    max: 100_000,
    of: "characters in an attempt's report, a check's output or a review",
  },
  logChunk: { max: 200_000, of: "characters added to an attempt's log at once" },
  lineComments: { max: 50, of: 'comments on files and lines in a review' },
  diffFiles: { max: 1_000, of: "files in an attempt's diff" },
  question: { max: 100_000, of: "characters in a question, or in the answer to a task's" },
  choices: { max: 10, of: 'choices of a question' },
  questions: { max: 10, of: 'questions for which one task waits' },
  responseBytes: { max: 1024 * 1024, of: 'bytes in the answer to a request on a connection' },
  fileBytes: { max: 1024 * 1024 * 1024, of: 'bytes in a file of a file store' },
  chunkBytes: { max: 1024 * 1024, of: 'bytes in a chunk of such a file' },
  request: { max: 16 * 1024 * 1024, of: 'bytes in a request' },
  requestDepth: { max: 64, of: 'levels of nesting in a request' },
  requestValues: { max: 500_000, of: 'values in a request' },
} as const satisfies Record<string, Limit>

export interface Limit {
  readonly max: number
  readonly of: string
}

/** Values that are brought into range rather than refused. The answer shows the one used. */
export const RANGES = {
  maxChars: { least: 160, usual: 40_000, most: 200_000 },
  pageRows: { least: 1, usual: 50, most: 200 },
  waitSeconds: { least: 0, usual: 0, most: 50 },
} as const

export function intoRange(value: number, range: { least: number; most: number }): number {
  return Math.min(range.most, Math.max(range.least, value))
}

export function overLimit(limit: Limit, what: string, found?: number): PleachError {
  const size = found === undefined ? 'is' : `has ${formatNumber(found)}, which is`
  const message = `${what} ${size} over the limit of ${formatNumber(limit.max)} ${limit.of}. Split it up.`
  return new PleachError('too_large', message, { details: { limit: limit.max, found } })
}

export function checkLimit(limit: Limit, what: string, found: number): void {
  if (found > limit.max) throw overLimit(limit, what, found)
}

/** Short enough for the smallest budget, and the same whatever did not fit. */
export function budgetTooSmall(minChars: number): PleachError {
  return new PleachError('too_large', 'max_chars is too small. Ask again with min_chars or more.', {
    min_chars: minChars,
    details: { min_chars: minChars },
  })
}
