import * as z from 'zod'
import { actorsById } from '../actors/actors.js'
import { defineCommand } from '../commands/command.js'
import * as field from '../commands/fields.js'
import { budgetTooSmall } from '../commands/limits.js'
import { damagedCursor } from '../commands/refusal.js'
import type { Scope } from '../commands/scope.js'
import { byId } from '../storage/collections.js'
import { seal, unseal } from '../text/checksum.js'
import { longestFit } from '../text/clip.js'
import { toJson } from '../text/json.js'
import { prefixLines } from '../text/lines.js'
import { isoTime } from '../text/words.js'
import type { Creative } from '../tree/creatives.js'
import { type CreativeEvent, events, pastDescriptions } from '../tree/history.js'
import { requireCreative, seeIds } from '../tree/seen.js'

/** What an answer takes beside its entries, at most. */
const FRAME_COST = 120

export interface HistoryEntry {
  readonly version: number
  readonly action: 'created' | CreativeEvent['action']
  readonly actor: string | null
  readonly at: string
  readonly changes?: Readonly<Record<string, { readonly from: unknown; readonly to: unknown }>>
  /** The description that this change replaced. */
  readonly previous_description?: string
  /** These two come with a part of it, when it is spread over pages. */
  readonly description_offset?: number
  readonly description_length?: number
}

export const historyCommand = defineCommand({
  name: 'creative_history',
  description: 'Say who changed what in a Creative, newest first, with its earlier descriptions.',
  group: 'tree',
  reach: 'unlisted',
  input: {
    id: field.id('The Creative'),
    limit: field.pageRows('Changes per page'),
    max_chars: field.maxChars(),
    cursor: z.string().optional().describe('next_cursor of the page before'),
  },
  kind: 'read',
  async run({ id, limit, max_chars, cursor }, scope) {
    const creative = await requireCreative(scope, id, 'read')
    const from =
      cursor === undefined ? { version: creative.version, offset: 0 } : readCursor(cursor, creative)
    const entries = await loadEntries(
      scope,
      creative,
      from.version,
      limit + 1,
      max_chars + from.offset,
    )
    const { history, next } = fit(entries, from.offset, limit, max_chars)
    return {
      id: creative.id,
      history,
      ...(next && { next_cursor: seal(`${creative.id}.${next.version}.${next.offset}`) }),
    }
  },
  render: ({ id, history, next_cursor }) =>
    [
      ...history.map(entryText),
      ...(next_cursor ? [`More: creative_history ${toJson({ id, cursor: next_cursor })}`] : []),
    ].join('\n'),
})

interface Position {
  readonly version: number
  readonly offset: number
}

function readCursor(cursor: string, creative: Creative): Position {
  const [, id, version, offset] =
    /^(\d{1,15})\.(\d{1,15})\.(\d{1,15})$/.exec(unseal(cursor) ?? '') ?? []
  if (Number(id) !== creative.id) throw damagedCursor()
  return { version: Number(version), offset: Number(offset) }
}

/** An earlier description is loaded only if the budget could reach it. */
async function loadEntries(
  scope: Scope,
  creative: Creative,
  version: number,
  limit: number,
  budget: number,
): Promise<HistoryEntry[]> {
  const { tx } = scope
  const all = await events.find(tx, {
    index: 'creative',
    equal: [creative.id],
    lte: [version],
    descending: true,
    limit,
  })
  let room = budget
  const reached = all.filter(
    (event) => (room -= event.replaced_length) + event.replaced_length >= 0,
  )
  const texts = byId(
    await pastDescriptions.get(
      tx,
      reached.map((event) => event.id),
    ),
  )

  const sides = all.flatMap(({ before, after }) => [before, after])
  const people = await actorsById(tx, [
    creative.created_by,
    ...all.map((event) => event.actor_id),
    ...sides.map((side) => side.assignee_id ?? 0),
  ])
  const seen = await seeIds(
    scope,
    sides.flatMap((side) => [side.parent_id ?? 0, ...(side.blocked_by ?? [])]),
  )
  const shown = ({
    own_progress,
    parent_id,
    assignee_id,
    blocked_by,
    ...plain
  }: CreativeEvent['after']): Record<string, unknown> => ({
    ...plain,
    ...(own_progress !== undefined && { progress: own_progress }),
    ...(parent_id !== undefined && { parent_id: seen.has(parent_id) ? parent_id : null }),
    ...(assignee_id !== undefined && { assignee: people.get(assignee_id)?.name ?? null }),
    ...(blocked_by && { blocked_by: blocked_by.filter((id) => seen.has(id)) }),
  })

  const entries = all.map((event): HistoryEntry => {
    const before = shown(event.before)
    // What looks the same on both sides would only tell that something unreadable changed.
    const changes = Object.entries(shown(event.after))
      .filter(([key, to]) => toJson(before[key]) !== toJson(to))
      .map(([key, to]) => [key, { from: before[key], to }] as const)
    const previous = texts.get(event.id)?.text
    return {
      version: event.version,
      action: event.action,
      actor: people.get(event.actor_id)?.name ?? null,
      at: isoTime(event.created_at),
      ...(changes.length > 0 && { changes: Object.fromEntries(changes) }),
      ...(previous !== undefined && { previous_description: previous }),
    }
  })
  const created = {
    version: 1,
    action: 'created',
    actor: people.get(creative.created_by)?.name ?? null,
    at: isoTime(creative.created_at),
  } as const
  return [...entries, created].slice(0, limit)
}

function fit(
  entries: readonly HistoryEntry[],
  offset: number,
  limit: number,
  maxChars: number,
): { history: HistoryEntry[]; next?: Position } {
  const history: HistoryEntry[] = []
  let room = maxChars - FRAME_COST

  for (const [at, entry] of entries.entries()) {
    const start = at === 0 ? offset : 0
    const text = entry.previous_description ?? ''
    const part = (piece: string): HistoryEntry =>
      piece.length === text.length
        ? entry
        : {
            ...entry,
            previous_description: piece,
            description_offset: start,
            description_length: text.length,
          }

    const rest = part(text.slice(start))
    const cost = toJson(rest).length + 1
    if (at < limit && cost <= room) {
      history.push(rest)
      room -= cost
      continue
    }
    if (at > 0) return { history, next: { version: entry.version, offset: 0 } }

    const piece = longestFit(
      text.slice(start, start + maxChars),
      (candidate) => toJson(part(candidate)).length < room,
    )
    if (piece === '') throw budgetTooSmall(toJson(part('')).length + 2 * FRAME_COST)
    return {
      history: [part(piece)],
      next: { version: entry.version, offset: start + piece.length },
    }
  }
  return { history }
}

function entryText({
  version,
  action,
  actor,
  at,
  changes = {},
  previous_description,
}: HistoryEntry): string {
  const what = Object.entries(changes).map(
    ([key, { from, to }]) => `${key} ${toJson(from)} → ${toJson(to)}`,
  )
  if (previous_description !== undefined) what.push('description, which was:')
  const head = `v${version} ${at} ${actor ?? 'pleach'} ${action}${what.length > 0 ? `: ${what.join(', ')}` : ''}`
  return previous_description === undefined
    ? head
    : `${head}\n${prefixLines(previous_description, '  > ')}`
}
