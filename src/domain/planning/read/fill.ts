import { budgetTooSmall, clipPoint, codePointStart } from '../../core/index.js'
import { type Cursor, encodeCursor, type Selection } from './cursor.js'
import type { Draft, Piece, View } from './view.js'
import type { Entry } from './walk.js'

/** A `min_chars` leaves room for this much of a description, so that it is worth asking with. */
const USEFUL_ROOM = 200

export interface Fill {
  readonly selection: Selection
  readonly cursor?: Cursor
  readonly maxChars: number
}

/** As many entries as the budget holds; or a part of the first, if it alone is too long. */
export async function fillPage<Item, Answer>(
  entries: AsyncIterable<Entry>,
  view: View<Item, Answer>,
  { selection, cursor, maxChars }: Fill,
): Promise<Answer> {
  // One character is left for the line break with which a terminal ends an answer.
  const budget = maxChars - 1
  const candidates = await takeCandidates(entries, view, budget)
  const draftOf = await view.load(candidates.entries)
  const after = (entry: Entry, partial?: Cursor['partial']) =>
    encodeCursor({ selection, trail: entry.trail, partial })
  const isLast = (entry: Entry) => candidates.areAll && entry === candidates.entries.at(-1)

  const pieces: Piece<Item>[] = []
  let used = 0
  for (const entry of candidates.entries) {
    const draft = draftOf(entry)
    const rest = restOf(entry, draft, pieces.length === 0 ? cursor : undefined)
    if (used + rest.end - rest.start > budget) break
    const piece = await draft.piece(rest)
    pieces.push(piece)
    used += piece.cost
  }

  for (let last = pieces.at(-1); last; last = pieces.at(-1)) {
    const next = isLast(last.entry) ? undefined : after(last.entry)
    if (used <= budget && used + view.frameCost(next) <= budget) return view.answer(pieces, next)
    used -= last.cost
    pieces.pop()
  }

  const [first] = candidates.entries
  if (!first) return view.answer([], undefined)

  const draft = draftOf(first)
  const { start, end } = restOf(first, draft, cursor)
  let length = Math.min(end - start - 1, budget)
  for (;;) {
    const offset = start + clipPoint(draft.text.slice(start, start + length + 2), length)
    const piece = await draft.piece({ start, end: offset, isPart: true })
    const next = after(first, { offset, version: first.content.version })
    const over = piece.cost + view.frameCost(next) - budget
    if (offset === start)
      throw budgetTooSmall(await leastBudget(draft, start, view.frameCost(next)))
    if (over <= 0) return view.answer([piece], next)
    // Escapes and HTML make a character cost more than one, so shrink in proportion.
    length = Math.min(length - 1, Math.floor(length * (1 - over / piece.cost)))
  }
}

/** Entries until they surely fill the budget, and whether there are no others. */
async function takeCandidates(
  entries: AsyncIterable<Entry>,
  view: Pick<View<unknown, unknown>, 'leastCost'>,
  budget: number,
): Promise<{ entries: Entry[]; areAll: boolean }> {
  const taken: Entry[] = []
  let cost = 0
  for await (const entry of entries) {
    if (cost > budget) return { entries: taken, areAll: false }
    // The first may have only the end of its text left.
    if (taken.length > 0) cost += view.leastCost(entry)
    taken.push(entry)
  }
  return { entries: taken, areAll: true }
}

/** A text that was edited since its last part starts again. */
function restOf(
  entry: Entry,
  { text }: Draft<unknown>,
  cursor: Cursor | undefined,
): { start: number; end: number; isPart: boolean } {
  const partial = cursor?.trail.at(-1)?.[0] === entry.node.id ? cursor.partial : undefined
  const offset =
    partial?.version === entry.content.version ? Math.min(partial.offset, text.length) : 0
  return { start: codePointStart(text, offset), end: text.length, isPart: partial !== undefined }
}

async function leastBudget(
  draft: Draft<unknown>,
  start: number,
  frameCost: number,
): Promise<number> {
  const end = Math.min(draft.text.length, codePointStart(draft.text, start + USEFUL_ROOM))
  const { cost } = await draft.piece({ start, end, isPart: true })
  return Math.ceil((cost + frameCost) / 100 + 1) * 100
}
