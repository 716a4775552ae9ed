import type { Reader, Row, TableSchema } from '../../../ports/index.js'
import { present } from '../collections.js'
import type { Scope } from '../commands/scope.js'
import type { Table } from '../tables/table.js'

/** What decides who may know of a row. The log keeps it for a row that has moved or gone, so it holds no text. */
export interface Whereabouts {
  /** The id that events give. */
  readonly id: number
}

/** A row that the caller may know of, with its place in the tree if it has one. */
export interface Sighting {
  readonly id: number
  readonly place?: { readonly id: number; readonly path: string }
}

/** What one transaction did to one row. */
export interface RowChange<Fields> {
  readonly action: 'created' | 'updated' | 'deleted'
  /** All of a new row, or those that an update changed. */
  readonly cells: Partial<Fields>
  /** Given for a deletion, and for an update that changed a column of `placedBy`. */
  readonly before?: Fields
}

interface Rules<Fields, Where extends Whereabouts> {
  /** The first half of each type: `message` in `message.posted`. */
  readonly subject: string
  /** The second half, where it is not the action. Null makes no event. */
  verb?(change: RowChange<Fields>): string | null | undefined
  /** All that `verb` reads of a new row. Without it, an import would keep each of its rows twice. */
  readonly keptOfNew?: readonly (keyof Fields & string)[]
  /** What `fields` calls a column, where not by its name. A change to a null one is no event. */
  readonly fields?: { readonly [Column in keyof Fields]?: string | null }
  /** The tables that hold a part of it under the same id, by the name of that part. */
  readonly parts?: Readonly<Record<string, { readonly schema: TableSchema }>>
  /** The same for tables that only an erasure updates, each with the column that has its id. */
  readonly records?: Readonly<Record<string, readonly [{ readonly schema: TableSchema }, string]>>
  /** Its updates name only cells that differ, so the old ones need not be read. */
  readonly isExact?: boolean
  /** Who wrote these cells, where that need not be the caller; 0 for nobody. */
  doneBy?(cells: Partial<Fields>): number | undefined

  /** The columns that `locate` reads, and that can change. */
  readonly placedBy?: readonly (keyof Fields & string)[]
  /** Its events give the ids of other things than its rows, so they keep their whereabouts. */
  readonly isAboutOthers?: boolean
  locate(rows: readonly Fields[], tx: Reader): Where[] | Promise<Where[]>
  see(scope: Scope, all: readonly Where[]): Sighting[] | Promise<Sighting[]>
}

/** How the writes to one table become events, and who gets them. */
export interface EventKind extends Rules<Row, Whereabouts> {
  readonly table: TableSchema
}

export function eventKind<Fields extends object, Where extends Whereabouts>(
  table: Table<Fields, string>,
  rules: Rules<Fields & { id: number }, Where>,
): EventKind {
  const decode = (row: Row): Fields & { id: number } =>
    present(table.decode([row])[0], `row of ${table.schema.name}`)

  return {
    ...rules,
    table: table.schema,
    verb: ({ action, cells, before }) =>
      rules.verb?.({
        action,
        cells: decode({ id: 0, ...cells }),
        before: before && decode(before),
      }),
    doneBy: (cells) => rules.doneBy?.(decode({ id: 0, ...cells })),
    locate: (rows, tx) => rules.locate(table.decode(rows), tx),
  }
}

/** For a kind whose rows have no place in the tree, and are all known to the same callers. */
export function knownTo(
  mayKnow: (actor: Scope['actor']) => boolean,
): Pick<Rules<Whereabouts, Whereabouts>, 'locate' | 'see'> {
  return {
    locate: (rows) => rows.map(({ id }) => ({ id })),
    see: ({ actor }, all) => (mayKnow(actor) ? [...all] : []),
  }
}

/** What a table is to a kind: its own, a part of it, or with a `column` its records. */
export interface Role {
  readonly kind: EventKind
  readonly part?: string
  readonly column?: string
}

const roles = new WeakMap<readonly EventKind[], ReadonlyMap<string, Role>>()

/** By the name of the table. */
export function rolesOf(kinds: readonly EventKind[]): ReadonlyMap<string, Role> {
  const known = roles.get(kinds)
  if (known) return known

  const byTable = new Map<string, Role>()
  for (const kind of kinds) {
    byTable.set(kind.table.name, { kind })
    for (const [part, { schema }] of Object.entries(kind.parts ?? {}))
      byTable.set(schema.name, { kind, part })
    for (const [part, [{ schema }, column]] of Object.entries(kind.records ?? {}))
      byTable.set(schema.name, { kind, part, column })
  }
  roles.set(kinds, byTable)
  return byTable
}
