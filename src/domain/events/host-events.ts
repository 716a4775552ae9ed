import { allows } from '../access/index.js'
import { type EventKind, eventKind, type RowChange, type Scope, type Table } from '../core/index.js'
import { loadSightings } from '../tree/index.js'

type IdColumn<Fields> = keyof Fields &
  string &
  { [Column in keyof Fields]: Fields[Column] extends number ? Column : never }[keyof Fields]

export interface EventsDefinition<Fields> {
  /** The first half of each type: `invoice` gives `invoice.created`, `.updated` and `.deleted`. */
  readonly subject: string
  /** The column with a Creative's id. Whoever may read that gets the event, and `under` finds it. */
  readonly creative?: IdColumn<Fields>
  /** Otherwise, who gets it: operators, unless given. Members are all with access to the workspace. */
  readonly audience?: 'operators' | 'members'
  /** Columns whose changes are no event. */
  readonly ignore?: readonly (keyof Fields & string)[]
  /** Another second half for the type, such as `paid`. Null makes no event. */
  verb?(change: Pick<RowChange<Fields>, 'action' | 'cells'>): string | null | undefined
}

/** Makes events of all writes to a host's table. */
export function defineEvents<Fields extends object>(
  table: Table<Fields, string>,
  definition: EventsDefinition<NoInfer<Fields>>,
): EventKind {
  const { subject, creative, audience, ignore = [] } = definition
  const fields: { [Column in keyof (Fields & { id: number })]?: null } = {}
  for (const column of ignore) fields[column] = null
  const isAudience = ({ actor }: Scope): boolean =>
    actor.operator || (audience === 'members' && allows(actor.access, 'read'))

  return eventKind(table, {
    subject,
    fields,
    verb: (change) => definition.verb?.(change),
    placedBy: creative && [creative],
    locate: (rows) =>
      rows.map((row) => ({ id: row.id, creative_id: creative ? Number(row[creative]) : 0 })),
    async see(scope, all) {
      const sightingOf = await loadSightings(
        scope,
        all.map((one) => one.creative_id),
      )
      return all.flatMap(({ id, creative_id }) => {
        if (creative_id === 0) return isAudience(scope) ? { id } : []
        const sighting = sightingOf(creative_id)
        return sighting ? { id, ...sighting } : []
      })
    },
  })
}
