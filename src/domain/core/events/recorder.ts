import type { Row, Value, Writer } from '../../../ports/index.js'
import { byId, chunks, present } from '../collections.js'
import { intercept, knownIds, type TableWrite } from '../tables/intercept.js'
import type { RowOf } from '../tables/table.js'
import { type EventKind, type Role, rolesOf, type RowChange, type Whereabouts } from './kind.js'
import { lastPlaces, type LoggedEvent, pendingEvents } from './log.js'

export const IDS_IN_AN_EVENT = 1000
const ROWS_AT_ONCE = 2000
const ACTIONS = ['created', 'updated', 'deleted'] as const

/** All that the transaction has done to one row so far. */
interface Noted {
  action: RowChange<Row>['action']
  actor_id: number
  cells: Record<string, Value>
  fields: readonly string[]
  before?: Row
  former?: Whereabouts
}

/** An event that can take more rows. */
interface Draft extends Omit<LoggedEvent, 'id'> {
  readonly ids: number[]
  readonly former: Whereabouts[]
}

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
    this.tx = intercept(
      real,
      (write, perform) => this.note(write, perform),
      ({ name }) => rolesOf(kinds).has(name),
    )
  }

  /** `onIds` has got the ids of the pending events by the time of the commit. */
  async save(at: number, onIds?: (ids: number[]) => void): Promise<void> {
    const gone: Omit<RowOf<typeof lastPlaces>, 'id'>[] = []
    const events: Omit<LoggedEvent, 'id'>[] = []
    for (const kind of this.kinds) {
      const rows = this.noted.get(kind)
      if (!rows) continue

      events.push(...eventsOf(kind, rows, at))
      for (const [row_id, { action, former }] of rows) {
        if (action === 'deleted' && former && !kind.isAboutOthers)
          gone.push({ source: kind.table.name, row_id, place: former, at })
      }
    }
    if (gone.length > 0) await lastPlaces.insertLater(this.real, gone)
    await pendingEvents.insertLater(this.real, events, onIds)
  }

  private note(write: TableWrite, perform: () => Promise<number[]>): Promise<number[]> {
    this.writes += 1
    const role = rolesOf(this.kinds).get(write.table.name)
    if (!role) return perform()
    return role.part === undefined
      ? this.noteRows(role.kind, write, perform)
      : this.noteParts({ ...role, part: role.part }, write, perform)
  }

  private async noteParts(
    { kind, part, column }: Role & { part: string },
    write: TableWrite,
    perform: () => Promise<number[]>,
  ): Promise<number[]> {
    const ids = await perform()
    if (column === undefined) for (const id of ids) addField(this.entry(kind, id), part)
    else if (write.kind === 'update')
      for (const row of await this.real.get(write.table, ids))
        addField(this.entry(kind, Number(row[column])), part)
    return ids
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
      const rows = write.rows.map((row, at) =>
        Object.assign({}, row, { id: present(ids[at], 'new id') }),
      )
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
        for (const column of differing(row, entry.before)) addColumn(entry, kind, column)
      } else entry.action = 'created'
      entry.cells = entry.action === 'created' ? cellsToKeep(kind, row) : row
      entry.actor_id = this.doerOf(kind, row)
    }
    if (kind.isAboutOthers) await this.rememberPlaces(kind, rows)
  }

  private async noteUpdates(kind: EventKind, changes: readonly Row[]): Promise<void> {
    const isPlacing = (column: string): boolean => kind.placedBy?.includes(column) ?? false
    const isTold = (column: string): boolean => column !== 'id' && kind.fields?.[column] !== null
    const needsOldCells = kind.isExact ? isPlacing : isTold
    const compared = changes.filter((change) => Object.keys(change).some(needsOldCells))
    const ids = compared.map(({ id }) => id)
    const stored = ids.length > 0 ? byId(await this.real.get(kind.table, ids)) : undefined

    const moved: Row[] = []
    for (const change of changes) {
      const before = stored?.get(change.id)
      const columns = before || kind.isExact ? differing(change, before).filter(isTold) : []
      if (columns.length === 0) continue

      const entry = this.entry(kind, change.id)
      for (const column of columns) {
        entry.cells[column] = present(change[column], column)
        addColumn(entry, kind, column)
      }
      if (entry.action === 'created') continue
      entry.actor_id = this.doerOf(kind, change)
      if (before && columns.some(isPlacing)) moved.push(before)
    }
    if (moved.length > 0) await this.rememberPlaces(kind, moved)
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
      const stored = await this.real.get(kind.table, chunk)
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
      fields: [],
    }
    rows.set(id, entry)
    return entry
  }
}

function addColumn(entry: Noted, kind: EventKind, column: string): void {
  const name = kind.fields?.[column]
  if (name !== null) addField(entry, name ?? column)
}

function addField(entry: Noted, name: string): void {
  if (!entry.fields.includes(name)) entry.fields = entry.fields.concat(name)
}

function cellsToKeep({ keptOfNew }: EventKind, row: Row): Record<string, Value> {
  if (!keptOfNew) return row
  return Object.fromEntries(keptOfNew.map((column) => [column, present(row[column], column)]))
}

function differing(cells: Row, before: Row | undefined): string[] {
  return Object.keys(cells).filter((column) => !isSame(cells[column], before?.[column]))
}

function isSame(one: Value | undefined, other: Value | undefined): boolean {
  if (typeof one !== 'object' || typeof other !== 'object') return one === other
  return one.length === other.length && one.every((byte, at) => byte === other[at])
}

/** Rows to which the same was done share an event. */
function eventsOf(kind: EventKind, rows: ReadonlyMap<number, Noted>, at: number): Draft[] {
  const events: Draft[] = []
  const open = new Map<string, Draft>()
  for (const action of ACTIONS) {
    for (const [id, noted] of rows) {
      if (noted.action !== action || (action === 'updated' && noted.fields.length === 0)) continue
      const verb = kind.verb?.(noted)
      if (verb === null) continue

      const { actor_id, former } = noted
      const type = `${kind.subject}.${verb ?? action}`
      const fields = action === 'updated' ? noted.fields.toSorted() : []
      const key = `${type} ${actor_id} ${fields.join()}`
      let event = open.get(key)
      if (!event || event.ids.length === IDS_IN_AN_EVENT) {
        event = { at, actor_id, source: kind.table.name, type, ids: [], fields, former: [] }
        open.set(key, event)
        events.push(event)
      }
      // Several rows can be about the same thing.
      const named = former?.id ?? id
      if (!kind.isAboutOthers || !event.ids.includes(named)) event.ids.push(named)
      if (former && (action === 'updated' || kind.isAboutOthers)) event.former.push(former)
    }
  }

  for (const { ids } of events) ids.sort((a, b) => a - b)
  return events
}
