import type { Reader } from '../../ports/index.js'
import { isTrashed } from '../access/index.js'
import { defineTable, integer, json, oneOf, type RowOf, text } from '../core/index.js'
import { type Creative, descriptions } from './creatives.js'
import type { WorkingSet } from './working-set.js'

const TRACKED = [
  'own_progress',
  'parent_id',
  'tags',
  'note',
  'archived',
  'priority',
  'assignee_id',
  'hold',
  'blocked_by',
  'external_id',
  'fields',
] as const

const EVENTS_AT_ONCE = 50

type Tracked = Pick<Creative, (typeof TRACKED)[number]>

/** The edits of a Creative. Its creation is recorded in its own row. */
export const events = defineTable('creative_events', {
  columns: {
    creative_id: integer,
    /** The version that it led to. */
    version: integer,
    action: oneOf<'updated' | 'deleted' | 'undeleted'>(),
    actor_id: integer,
    before: json<Partial<Tracked>>(),
    after: json<Partial<Tracked>>(),
    /** The length of the description that it replaced; 0 if it left the description alone. */
    replaced_length: integer,
    created_at: integer,
  },
  indexes: { creative: ['creative_id', 'version'] },
})

/** By the id of the event that replaced them. */
export const pastDescriptions = defineTable('past_descriptions', { columns: { text } })

export type CreativeEvent = RowOf<typeof events>

export async function recordHistory(set: WorkingSet): Promise<void> {
  const revised = set.all().flatMap((row) => {
    const before = set.before(row)
    return before && before.version !== row.version ? { before, row } : []
  })

  const edits = revised.map(({ before, row }) => {
    const columns = TRACKED.filter(
      (column) => JSON.stringify(before[column]) !== JSON.stringify(row[column]),
    )
    const pick = (from: Creative) =>
      Object.fromEntries(columns.map((column) => [column, from[column]]))
    return {
      creative_id: row.id,
      version: row.version,
      action: actionOf(before, row),
      actor_id: set.scope.actor.id,
      before: pick(before),
      after: pick(row),
      replaced_length: set.replacedTexts.get(row.id)?.length ?? 0,
      created_at: set.now,
    }
  })
  // Only a replaced description needs the id of its event.
  if (set.replacedTexts.size === 0) return events.insertLater(set.tx, edits)

  const ids = await events.insert(set.tx, edits)
  const replaced = revised.map(({ row }, at) => ({
    id: ids[at],
    text: set.replacedTexts.get(row.id) ?? '',
  }))
  await pastDescriptions.insertLater(
    set.tx,
    replaced.filter((past) => past.text !== ''),
  )
}

/** The edits of a Creative, newest first, loaded as they are asked for. */
export async function* eventsBack(tx: Reader, creative: Creative): AsyncGenerator<CreativeEvent> {
  for (let version = creative.version; version > 1; version -= EVENTS_AT_ONCE) {
    yield* await events.find(tx, {
      index: 'creative',
      equal: [creative.id],
      gt: [version - EVENTS_AT_ONCE],
      lte: [version],
      descending: true,
    })
  }
}

/** Its edits from a time on, newest first. */
export async function editsSince(
  tx: Reader,
  creative: Creative,
  time: number,
): Promise<CreativeEvent[]> {
  const edits: CreativeEvent[] = []
  if (creative.updated_at < time) return edits

  for await (const edit of eventsBack(tx, creative)) {
    if (edit.created_at < time) break
    edits.push(edit)
  }
  return edits
}

/** The description that a Creative had at one of its versions. */
export async function descriptionAt(
  tx: Reader,
  creative: Creative,
  version: number,
): Promise<string> {
  for (let after = version; after < creative.version; after += EVENTS_AT_ONCE) {
    const later = await events.find(tx, {
      index: 'creative',
      equal: [creative.id],
      gt: [after],
      lte: [after + EVENTS_AT_ONCE],
    })
    const replacing = later.find((event) => event.replaced_length > 0)
    if (replacing) return (await pastDescriptions.getKnown(tx, replacing.id)).text
  }
  return (await descriptions.getKnown(tx, creative.id)).text
}

function actionOf(before: Creative, after: Creative): CreativeEvent['action'] {
  if (isTrashed(after)) return 'deleted'
  return isTrashed(before) ? 'undeleted' : 'updated'
}
