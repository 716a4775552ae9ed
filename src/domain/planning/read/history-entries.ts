import { actorsById } from '../../access/index.js'
import { byId, isoTime, type Scope, toJson } from '../../core/index.js'
import {
  type Creative,
  type CreativeEvent,
  events,
  fieldsPatch,
  pastDescriptions,
  seeIds,
} from '../../tree/index.js'

export interface HistoryEntry {
  readonly version: number
  readonly action: 'created' | CreativeEvent['action']
  readonly actor: string | null
  readonly at: string
  readonly changes?: Readonly<Record<string, { readonly from: unknown; readonly to: unknown }>>
  /** The description that this change replaced. */
  readonly previous_description?: string
  /** In its place, when no text was asked for. */
  readonly description_replaced?: true
  /** These two come with a part of it, when it is spread over pages. */
  readonly description_offset?: number
  readonly description_length?: number
}

/** An earlier description is loaded only if the budget could reach it, and none without one. */
export async function loadEntries(
  scope: Scope,
  creative: Creative,
  version: number,
  limit: number,
  budget: number | undefined,
): Promise<HistoryEntry[]> {
  const { tx } = scope
  const all = await events.find(tx, {
    index: 'creative',
    equal: [creative.id],
    lte: [version],
    descending: true,
    limit,
  })
  let room = budget ?? -1
  const reached = all.filter((event) => {
    const isReached = room >= 0
    room -= event.replaced_length
    return isReached
  })
  const texts = byId(
    await pastDescriptions.get(
      tx,
      reached.map((event) => event.id),
    ),
  )

  const [entryOf, creators] = await Promise.all([
    loadEntryOf(scope, all),
    actorsById(tx, [creative.created_by]),
  ])
  const entries = all.map((event): HistoryEntry => {
    if (budget === undefined) return entryOf(event)
    const { description_replaced: _, ...entry } = entryOf(event)
    const previous = texts.get(event.id)?.text
    return { ...entry, ...(previous !== undefined && { previous_description: previous }) }
  })
  const created = {
    version: 1,
    action: 'created',
    actor: creators.get(creative.created_by)?.name ?? null,
    at: isoTime(creative.created_at),
  } as const
  return [...entries, created].slice(0, limit)
}

/** Gives any of these edits of readable Creatives as the caller may know it, without its text. */
export async function loadEntryOf(
  scope: Scope,
  all: readonly CreativeEvent[],
): Promise<(event: CreativeEvent) => HistoryEntry> {
  const sides = all.flatMap(({ before, after }) => [before, after])
  const [people, seen] = await Promise.all([
    actorsById(scope.tx, [
      ...all.map((event) => event.actor_id),
      ...sides.map((side) => side.assignee_id ?? 0),
    ]),
    seeIds(
      scope,
      sides.flatMap((side) => [side.parent_id ?? 0, ...(side.blocked_by ?? [])]),
    ),
  ])
  const shown = (
    { own_progress, parent_id, assignee_id, blocked_by, fields, ...plain }: CreativeEvent['after'],
    otherSide: CreativeEvent['after'],
  ): Record<string, unknown> => ({
    ...plain,
    ...(own_progress !== undefined && { progress: own_progress }),
    ...(parent_id !== undefined && { parent_id: seen.has(parent_id) ? parent_id : null }),
    ...(assignee_id !== undefined && { assignee: people.get(assignee_id)?.name ?? null }),
    ...(blocked_by && { blocked_by: blocked_by.filter((id) => seen.has(id)) }),
    ...(fields && { fields: fieldsPatch(otherSide.fields ?? {}, fields) }),
  })

  return (event) => {
    const before = shown(event.before, event.after)
    // A change that looks the same before and after would only reveal that something hidden
    // changed.
    const changes = Object.entries(shown(event.after, event.before))
      .filter(([key, to]) => toJson(before[key]) !== toJson(to))
      .map(([key, to]) => [key, { from: before[key], to }] as const)
    return {
      version: event.version,
      action: event.action,
      actor: people.get(event.actor_id)?.name ?? null,
      at: isoTime(event.created_at),
      ...(changes.length > 0 && { changes: Object.fromEntries(changes) }),
      ...(event.replaced_length > 0 && { description_replaced: true }),
    }
  }
}
