import type { Reader } from '../../ports/index.js'
import {
  asRows,
  BY_PLEACH,
  chunks,
  type Erasure,
  holdsRecord,
  holdsText,
  isRecord,
  type KeptCall,
  reviseRows,
  type WriteScope,
} from '../core/index.js'
import { condemnedMessages } from '../topics/index.js'
import { creatives, events, pastDescriptions, titleOf } from '../tree/index.js'
import { trackerItems } from './trackers/known.js'

const CHUNK = 200
/** Letters enough to tell a title from other text, and fewer than any answer clips it to. */
const TITLE_START = 12
const QUOTED_OR_LISTED = /\[(\d+)\] (?=\\?"(.{0,200}))|^ *- \[(\d+)\] (?=(.{0,200}))/gm

/** What is known of the condemned, for the few calls that hold a text without its id. */
interface Traces {
  readonly titles: Set<string>
  /** By id: the start of each title that it has had. */
  readonly titleStarts: Map<number, string[]>
  /** The topic and the start of each message. */
  readonly comments: Set<string>
  readonly createdAt: Set<number>
  /** Of each tracker item or comment: where it was imported, and text that the files had. */
  readonly imported: { readonly parentId: number; readonly pieces: readonly string[] }[]
}

/** It condemns nothing, but knows how the commands of the tree show a text. */
export async function recognisePlans(tx: Reader, erasure: Erasure): Promise<void> {
  const traces = await loadTraces(tx, erasure)
  erasure.recognisers.set(
    'planning',
    (call) => namesCreative(call.answer, traces) || holdsUnnamed(tx, call, traces),
  )
}

export async function purgeTrackerItems({ tx }: WriteScope, erasure: Erasure): Promise<void> {
  const { creativeIds, rewrittenIds, person } = erasure
  await trackerItems.delete(tx, asRows(creativeIds))
  if (!person) return

  await reviseRows(tx, trackerItems, ({ id, title }) => ({
    title: rewrittenIds.has(id) ? '' : person.scrub(title, BY_PLEACH),
  }))
}

/** An id alone could be anybody's number, so the Creative's title has to stand beside it. */
function namesCreative(answer: unknown, { titleStarts }: Traces): boolean {
  const startsOf = (id: unknown) => (typeof id === 'number' && titleStarts.get(id)) || []
  const isTitled = (id: unknown, text: unknown) =>
    typeof text === 'string' && startsOf(id).some((start) => lettersOf(text).startsWith(start))
  const isQuote = (record: Record<string, unknown>) =>
    isTitled(record.id, record.title ?? record.description) ||
    (startsOf(record.id).length > 0 && ('history' in record || 'description_offset' in record)) ||
    (startsOf(record.parent_id).length > 0 && 'parent' in record)
  const isNamedIn = (text: string) =>
    [...text.matchAll(QUOTED_OR_LISTED)].some(([, id, title, listedId, listedTitle]) =>
      isTitled(Number(id ?? listedId), title ?? listedTitle),
    )
  return holdsRecord(answer, isQuote) || holdsText(answer, isNamedIn)
}

/** An outline's comments, an export, and an import whose report does not list all that it read. */
async function holdsUnnamed(
  tx: Reader,
  { answer, arguments: args }: KeptCall,
  traces: Traces,
): Promise<boolean> {
  if (typeof answer === 'string') {
    for (const [, topicId, said = ''] of answer.matchAll(/^ *\* .*? in topic (\d+): (.*)/gm))
      if (traces.comments.has(`${topicId} ${lettersOf(said)}`)) return true
  }
  if (!isRecord(answer)) return false

  if (typeof answer.markdown === 'string') {
    const { titles } = traces
    return answer.markdown.split('\n').some((line) => titles.has(titleKey(line)))
  }
  if (args === undefined || !Array.isArray(answer.tree)) return false

  const { imported, createdAt } = traces
  const isInFiles = (piece: string) => holdsText(args, (text) => text.includes(piece))
  const isSource = ({ parentId, pieces }: Traces['imported'][number]) =>
    parentId === (answer.parent_id ?? 0) && pieces.every(isInFiles)
  if ('tracker' in answer && imported.some(isSource)) return true
  if (answer.truncated !== true) return false

  // One import makes all its Creatives at the same time.
  const first: unknown = answer.tree[0]
  const made = isRecord(first) ? await creatives.getOne(tx, Number(first.id)) : undefined
  return made ? createdAt.has(made.created_at) : createdAt.size > 0
}

async function loadTraces(tx: Reader, erasure: Erasure): Promise<Traces> {
  const traces: Traces = {
    titles: new Set(),
    titleStarts: new Map(),
    comments: new Set(),
    createdAt: new Set(),
    imported: [],
  }
  const { titles, titleStarts, comments, createdAt, imported } = traces
  const addTitle = (id: number, title: string): void => {
    titles.add(titleKey(title))
    titleStarts.set(id, [...(titleStarts.get(id) ?? []), lettersOf(title).slice(0, TITLE_START)])
  }

  for (const ids of chunks([...erasure.quotedIds()], CHUNK)) {
    for (const { id, title, created_at } of await creatives.get(tx, ids)) {
      addTitle(id, title)
      createdAt.add(created_at)
    }
    for (const { id, creative_id, replaced_length } of await events.find(tx, {
      index: 'creative',
      equal: [ids],
    }))
      if (replaced_length > 0)
        addTitle(creative_id, titleOf((await pastDescriptions.getOne(tx, id))?.text ?? ''))
    for (const { parent_id, title } of await trackerItems.get(tx, ids))
      imported.push({ parentId: parent_id, pieces: [plainPiece(title)] })
  }
  titles.delete('')

  for await (const { topic_id, head } of condemnedMessages(tx, erasure)) {
    comments.add(`${topic_id} ${lettersOf(head.slice(0, 200))}`)
    const [, comment] = /^.* wrote in .*:\n\n([^]*)/.exec(head) ?? []
    const item = comment && (await trackerItems.getOne(tx, topic_id))
    if (item)
      imported.push({ parentId: item.parent_id, pieces: [item.title, comment].map(plainPiece) })
  }
  return traces
}

/** The same for a title and for its line in an export. */
function titleKey(line: string): string {
  return lettersOf(line.replace(/^\W*\[x\]|<!-- pleach .*|&#\d+;/g, ''))
}

/** The first letters and digits, which outlast clipping and escaping. */
function lettersOf(text: string): string {
  return text
    .slice(0, 1000)
    .replace(/\\+(?:u[\da-f]{4}|[nrtbf])|[^\p{L}\p{N}]/gu, '')
    .slice(0, 60)
}

/** The longest stretch near the start that neither JSON nor YAML would have escaped. */
function plainPiece(text: string): string {
  const pieces = text.slice(0, 200).match(/[\p{L}\p{N}]+(?: [\p{L}\p{N}]+)*/gu) ?? [text]
  return pieces.reduce((longest, piece) => (piece.length > longest.length ? piece : longest))
}
