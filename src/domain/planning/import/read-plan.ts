import { type MarkdownDocument, PleachError } from '../../../ports/index.js'
import { checkLimit, LIMITS, overLimit, quoted, type Services } from '../../core/index.js'
import { titleOf } from '../../tree/index.js'
import { flatten, type Seed } from '../edit/seeds.js'
import { composeAccents } from './accents.js'
import { type Finding, Findings } from './findings.js'
import { waitsInOrder } from './order.js'
import { Outline } from './outline.js'
import { type SeedWait, statedWaits } from './stated-waits.js'

/** Link definitions are copied to where they are used, which must not multiply a document. */
const SPREAD_LIMIT = {
  max: LIMITS.importBytes.max * 2,
  of: 'characters, once link definitions are copied to their uses',
}

/** What opens a heading or an item. Some keyboards, and text from the web, put a no-break space in it. */
const MARKER = /^[ \t]*(?:#{1,6}|[-+*]|\d{1,9}[.)])[ \u00a0]/gm

/** In characters. Each stage of reading a longer document keeps a server from answering for a while. */
const LONG_DOCUMENT = 500_000
const PAUSE_MS = 10

export interface Plan {
  readonly seeds: readonly Seed[]
  readonly stated: readonly SeedWait[]
  readonly inOrder: readonly SeedWait[]
  readonly findings: readonly Finding[]
}

/** A plan with all that was learnt of its document. */
export interface ReadDocument extends Plan {
  readonly outline: Outline
  readonly document: MarkdownDocument
  /** The text that was parsed. It has the same lines as the one that was given. */
  readonly cleaned: string
  /** The seeds that name a blocker which fits no one item. */
  readonly unsure: ReadonlySet<Seed>
}

export async function readPlan(
  services: Services,
  text: string,
  options: { allTasks: boolean; inOrder: boolean },
): Promise<Plan> {
  const { seeds, stated, inOrder, findings } = await readDocument(services, text, options)
  if (seeds.length === 0)
    throw new PleachError(
      'invalid',
      'There is nothing to import in this. Check that it is the right file.',
    )
  return { seeds, stated, inOrder, findings }
}

export async function readDocument(
  { markdown, clock }: Pick<Services, 'markdown' | 'clock'>,
  text: string,
  options: { allTasks: boolean; inOrder: boolean },
): Promise<ReadDocument> {
  checkImportSize(text)
  const cleaned = cleanDocument(text)
  // The parser takes memory for every line, however short.
  checkLimit(LIMITS.importLines, 'This document', countLines(cleaned))

  const pause = () => (text.length > LONG_DOCUMENT ? clock.sleep(PAUSE_MS) : undefined)
  await pause()
  const limits = { depth: LIMITS.depth.max, items: LIMITS.importCreatives.max }
  const document = await markdown.parse(cleaned, limits)
  if (document === 'depth') throw overLimit(LIMITS.depth, 'The nesting of this document')
  if (document === 'items') throw overLimit(LIMITS.importCreatives, 'This document')

  await pause()
  const findings = new Findings()
  const outline = new Outline(document, findings, options)
  checkSeeds(outline.seeds)

  await pause()
  const { waits: stated, unsure } = statedWaits(outline, findings)
  const inOrder = options.inOrder ? [...waitsInOrder(outline, stated)] : []
  const plan = { seeds: outline.seeds, stated, inOrder, findings: findings.list() }
  return { ...plan, outline, document, cleaned, unsure }
}

/** The same text, however an editor saved it. */
function cleanDocument(text: string): string {
  const lines = text.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n')
  return composeAccents(
    lines.includes('\u00a0')
      ? lines.replace(MARKER, (marker) => marker.replaceAll('\u00a0', ' '))
      : lines,
  )
}

function countLines(text: string): number {
  let count = 0
  for (let start = 0; start < text.length; count++)
    start = text.indexOf('\n', start) + 1 || Infinity
  return count
}

function checkImportSize(text: string): void {
  const isSurelySmall = text.length * 3 <= LIMITS.importBytes.max
  if (!isSurelySmall)
    checkLimit(LIMITS.importBytes, 'This import', new TextEncoder().encode(text).length)
}

function checkSeeds(seeds: readonly Seed[]): void {
  const all = flatten(seeds).map(({ seed }) => seed)
  checkLimit(LIMITS.importCreatives, 'This import', all.length)
  checkLimit(
    SPREAD_LIMIT,
    'This import',
    all.reduce((sum, seed) => sum + seed.description.length, 0),
  )

  const long = all.find((seed) => seed.description.length > LIMITS.text.max)
  if (long)
    throw overLimit(
      LIMITS.text,
      `The block ${quoted(titleOf(long.description))}`,
      long.description.length,
    )
}
