import type { Fields, Row, Value, Writer } from '../../../ports/index.js'
import { byId, chunks, present, unique } from '../collections.js'
import { intercept, knownIds, type TableWrite } from '../tables/intercept.js'
import type { EventKind, RowChange, Whereabouts } from './kind.js'
import { lastPlaces, type LoggedEvent, pendingEvents } from './log.js'

export const IDS_IN_AN_EVENT = 1000
const ROWS_AT_ONCE = 2000
const ACTIONS = ['created', 'updated', 'deleted'] as const

/** All that the transaction has done to one row so far. */
interface Noted {
  action: RowChange<Row>['action']
  actor_id: number
  cells: Fields
  readonly fields: Set<string>
  before?: Row
  former?: Whereabouts
}

type Draft = Omit<LoggedEvent, 'id' | 'at'>

/** Turns the writes of one transaction into its events, so that no command can forget one. */
export class EventRecorder {
  readonly tx: Writer
  /** Whose doing the next writes are; 0 for nobody's. */
  actorId = 0
  /** How many writes have gone through `tx`, to any table. */
  writes = 0
  private readonly noted = new Map<EventKind, Map<number, Noted>>()

  constructor(
    private readonly real: Writer,
    private readonly kinds: readonly EventKind[],
  ) {
    this.tx = intercept(real, (write, perform) => this.note(write, perform))
  }

  /** Gives the ids of the pending events. */
  async save(at: number): Promise<number[]> {
    const kinds = this.kinds.filter((kind) => this.noted.has(kind))
    const gone = kinds
      .filter((kind) => !kind.isAboutOthers)
      .flatMap((kind) =>
        [...this.rowsOf(kind)].flatMap(([row_id, { action, former }]) =>
          action === 'deleted' && former
            ? { source: kind.table.name, row_id, place: former, at }
            : [],
        ),
      )
    await lastPlaces.insert(this.real, gone)

    const drafts = kinds.flatMap((kind) => draftsOf(kind, this.rowsOf(kind)))
    return pendingEvents.insert(
      this.real,
      drafts.map((draft) => ({ ...draft, at })),
    )
  }

  private async note(write: TableWrite, perform: () => Promise<number[]>): Promise<number[]> {
    this.writes += 1
    const { name } = write.table
    for (const kind of this.kinds) {
      if (kind.table.name === name) return this.noteRows(kind, write, perform)

      for (const part in kind.parts) {
        if (kind.parts[part]?.schema.name !== name) continue
        const ids = await perform()
        for (const id of ids) this.entry(kind, id).fields.add(part)
        return ids
      }
      if (write.kind === 'update') await this.noteRewrites(kind, write)
    }
    return perform()
  }

  private async noteRewrites(kind: EventKind, write: TableWrite): Promise<void> {
    for (const [part, [{ schema }, column]] of Object.entries(kind.records ?? {})) {
      if (schema.name !== write.table.name) continue
      for (const row of await this.real.get(schema, knownIds(write)))
        this.entry(kind, Number(row[column])).fields.add(part)
    }
  }

  private async noteRows(
    kind: EventKind,
    write: TableWrite,
    perform: () => Promise<number[]>,
  ): Promise<number[]> {
    if (write.kind === 'update') await this.noteUpdates(kind, write.changes)
    if (write.kind === 'delete') await this.noteDeletions(kind, knownIds(write))
    const ids = await perform()
    if (write.kind === 'insert') {
      const rows = write.rows.map((row, at) => ({ ...row, id: present(ids[at], 'new id') }))
      await this.noteInsertions(kind, rows)
    }
    return ids
  }

  private async noteInsertions(kind: EventKind, rows: readonly Row[]): Promise<void> {
    for (const row of rows) {
      const entry = this.entry(kind, row.id)
      // A row that is deleted and put back has only changed.
      if (entry.action === 'deleted') {
        entry.action = 'updated'
        for (const column of differing(row, entry.before)) addField(entry, kind, column)
      } else entry.action = 'created'
      entry.cells = row
      entry.actor_id = this.doerOf(kind, row)
    }
    if (kind.isAboutOthers) await this.rememberPlaces(kind, rows)
  }

  private async noteUpdates(kind: EventKind, all: readonly Row[]): Promise<void> {
    const isPlacing = (column: string): boolean => kind.placedBy?.includes(column) ?? false
    const isTold = (column: string): boolean => column !== 'id' && kind.fields?.[column] !== null
    const changes = all.filter((change) => Object.keys(change).some(isTold))
    const compared = changes.filter(
      (change) => !kind.isExact || Object.keys(change).some(isPlacing),
    )
    const stored = byId(
      await this.load(
        kind,
        compared.map(({ id }) => id),
      ),
    )

    const moved: Row[] = []
    for (const change of changes) {
      const before = stored.get(change.id)
      if (!before && !kind.isExact) continue

      const columns = differing(change, before).filter(isTold)
      const entry = this.entry(kind, change.id)
      entry.cells = { ...entry.cells, ...cellsOf(change, columns) }
      if (entry.action !== 'created') entry.actor_id = this.doerOf(kind, change)
      for (const column of columns) addField(entry, kind, column)
      if (before && entry.action !== 'created' && columns.some(isPlacing)) moved.push(before)
    }
    await this.rememberPlaces(kind, moved)
  }

  private async noteDeletions(kind: EventKind, ids: readonly number[]): Promise<void> {
    const rows = this.rowsOf(kind)
    const older: number[] = []
    for (const id of ids) {
      // Nobody ever saw a row that this same transaction made.
      if (rows.get(id)?.action === 'created') rows.delete(id)
      else older.push(id)
    }

    for (const chunk of chunks(older, ROWS_AT_ONCE)) {
      const stored = await this.load(kind, chunk)
      for (const { id } of stored) this.entry(kind, id).action = 'deleted'
      await this.rememberPlaces(kind, stored)
    }
  }

  /** Of several moves, the first one's start counts. */
  private async rememberPlaces(kind: EventKind, rows: readonly Row[]): Promise<void> {
    if (rows.length === 0) return
    const places = await kind.locate(rows, this.real)
    rows.forEach((row, at) => {
      const entry = this.entry(kind, row.id)
      entry.before ??= row
      entry.former ??= places[at]
    })
  }

  private doerOf(kind: EventKind, cells: Row): number {
    return kind.doneBy?.(cells) ?? this.actorId
  }

  private async load(kind: EventKind, ids: readonly number[]): Promise<Row[]> {
    return ids.length === 0 ? [] : this.real.get(kind.table, ids)
  }

  private rowsOf(kind: EventKind): Map<number, Noted> {
    const rows = this.noted.get(kind) ?? new Map<number, Noted>()
    this.noted.set(kind, rows)
    return rows
  }

  private entry(kind: EventKind, id: number): Noted {
    const rows = this.rowsOf(kind)
    const entry = rows.get(id) ?? {
      action: 'updated',
      actor_id: this.actorId,
      cells: {},
      fields: new Set(),
    }
    rows.set(id, entry)
    return entry
  }
}

function addField(entry: Noted, kind: EventKind, column: string): void {
  const name = kind.fields?.[column]
  if (name !== null) entry.fields.add(name ?? column)
}

function differing(cells: Row, before: Row | undefined): string[] {
  return Object.keys(cells).filter((column) => !isSame(cells[column], before?.[column]))
}

function cellsOf(row: Row, columns: readonly string[]): Fields {
  return Object.fromEntries(Object.entries(row).filter(([column]) => columns.includes(column)))
}

function isSame(one: Value | undefined, other: Value | undefined): boolean {
  if (typeof one !== 'object' || typeof other !== 'object') return one === other
  return one.length === other.length && one.every((byte, at) => byte === other[at])
}

/** Rows to which the same was done share an event. */
function draftsOf(kind: EventKind, rows: ReadonlyMap<number, Noted>): Draft[] {
  const groups = new Map<
    string,
    { shared: Pick<Draft, 'type' | 'actor_id' | 'fields'>; rows: [number, Noted][] }
  >()
  for (const action of ACTIONS) {
    for (const [id, noted] of rows) {
      if (noted.action !== action || (action === 'updated' && noted.fields.size === 0)) continue
      const verb = kind.verb?.(noted)
      if (verb === null) continue

      const type = `${kind.subject}.${verb ?? action}`
      const fields = action === 'updated' ? [...noted.fields].sort() : []
      const key = `${type} ${noted.actor_id} ${fields.join()}`
      const group = groups.get(key) ?? {
        shared: { type, actor_id: noted.actor_id, fields },
        rows: [],
      }
      groups.set(key, group)
      group.rows.push([id, noted])
    }
  }

  const keepsFormer = ({ action }: Noted): boolean => action === 'updated' || !!kind.isAboutOthers
  return [...groups.values()].flatMap(({ shared, rows: all }) =>
    Array.from(chunks(all, IDS_IN_AN_EVENT), (some) => ({
      ...shared,
      source: kind.table.name,
      ids: unique(some.map(([id, { former }]) => former?.id ?? id)).sort((a, b) => a - b),
      former: some.flatMap(([, noted]) => (keepsFormer(noted) && noted.former) || []),
    })),
  )
}
