import { ancestorIds } from '../access/index.js'
import {
  type EventKind,
  groupBy,
  isGap,
  lastPlaces,
  type LoggedEvent,
  type Scope,
  unique,
  type Whereabouts,
} from '../core/index.js'

/**
 * The events with only the ids that the caller may know of, by today's access. A row counts where
 * it is or last was, and in the event of its move also where it came from.
 */
export async function visibleEvents(
  scope: Scope,
  kinds: readonly EventKind[],
  events: readonly LoggedEvent[],
  under: number | undefined,
): Promise<LoggedEvent[]> {
  const bySource = groupBy(events, ({ source }) => source)
  const shownIds = new Map<LoggedEvent, readonly number[]>()

  for (const kind of kinds) {
    const own = bySource.get(kind.table.name)
    if (!own) continue

    const seen = (all: readonly Whereabouts[]): Promise<Set<number>> =>
      seenIds(scope, kind, all, under)
    const present = await seen(await locate(scope, kind, unique(own.flatMap(({ ids }) => ids))))
    for (const event of own) {
      const left = await seen(event.former.filter(({ id }) => !present.has(id)))
      shownIds.set(
        event,
        event.ids.filter((id) => present.has(id) || left.has(id)),
      )
    }
  }

  return events
    .map((event) => ({ ...event, ids: shownIds.get(event) ?? [] }))
    .filter((event) => event.ids.length > 0 || isGap(event))
}

async function locate(
  { tx }: Scope,
  kind: EventKind,
  ids: readonly number[],
): Promise<Whereabouts[]> {
  if (kind.isAboutOthers) return []

  const rows = await tx.get(kind.table, ids)
  const found = new Set(rows.map(({ id }) => id))
  const gone = await lastPlaces.find(tx, {
    index: 'row',
    equal: [kind.table.name, ids.filter((id) => !found.has(id))],
  })
  return [...(await kind.locate(rows, tx)), ...gone.map(({ place }) => place)]
}

async function seenIds(
  scope: Scope,
  kind: EventKind,
  all: readonly Whereabouts[],
  under: number | undefined,
): Promise<Set<number>> {
  const sightings = all.length === 0 ? [] : await kind.see(scope, all)
  const inside = sightings.filter(
    ({ place }) =>
      under === undefined || (place && (place.id === under || ancestorIds(place).includes(under))),
  )
  return new Set(inside.map(({ id }) => id))
}
