import assert from 'node:assert/strict'
import fc from 'fast-check'
import type { Row, TableSchema, Writer } from '../../ports/index.js'
import { nth, pause, UNKNOWN_ID } from './fixtures.js'
import { expectedRows } from './oracle.js'

export const CARDS: TableSchema = {
  name: 'cards',
  columns: { pile: 'integer', text: 'text' },
  indexes: { pile: { columns: ['pile', 'text'], unique: false } },
  searchable: 'text',
}

const pile = fc.integer({ min: 0, max: 2 })
const text = fc.string({ unit: fc.constantFrom('a', 'B', 'é', '%', '\uffff', '😀'), maxLength: 4 })
const card = fc.record({ pile, text }, { noNullPrototype: true })
const bound = fc.option(fc.tuple(text), { nil: undefined, freq: 2 })
const kind = fc.constant

export const operation = fc.oneof(
  fc.record({ kind: kind('insert'), cards: fc.array(card, { minLength: 1, maxLength: 4 }) }),
  fc.record({ kind: kind('update'), pick: fc.nat(), card }),
  fc.record({ kind: kind('delete'), pick: fc.nat() }),
  fc.record({ kind: kind('search'), word: text }),
  fc.record({
    kind: kind('find'),
    query: fc.record({
      index: kind('pile'),
      equal: fc.tuple(fc.oneof(pile, fc.array(pile, { maxLength: 3 }))),
      gt: bound,
      lte: bound,
      descending: fc.boolean(),
      limit: fc.nat(9),
    }),
  }),
  fc.record({ kind: kind('pause') }),
)

export type Operation = typeof operation extends fc.Arbitrary<infer T> ? T : never

/** Checks what the store answered against the model's rows, and gives the rows that follow. */
export type Replay = (rows: readonly Row[]) => readonly Row[]

/** Runs the operation on the store. The model follows later, once the order of commits is known. */
export async function perform(tx: Writer, step: Operation): Promise<Replay> {
  switch (step.kind) {
    case 'insert': {
      const ids = await tx.insert(CARDS, step.cards)
      const added = step.cards.map((fields, at) => ({ ...fields, id: nth(ids, at) }))
      return (rows) => [...rows, ...added].sort((a, b) => a.id - b.id)
    }
    case 'update': {
      const id = picked(await tx.find(CARDS, { index: 'id' }), step.pick)
      await tx.update(CARDS, [{ id, ...step.card }])
      return (rows) =>
        rows.map((row) => (row.id === picked(rows, step.pick) ? { ...row, ...step.card } : row))
    }
    case 'delete':
      await tx.delete(CARDS, [picked(await tx.find(CARDS, { index: 'id' }), step.pick)])
      return (rows) => rows.filter((row) => row.id !== picked(rows, step.pick))
    case 'search': {
      const found = await tx.search(CARDS, { words: [step.word], limit: 1000 })
      const holds = (row: Row) => String(row.text).toLowerCase().includes(step.word.toLowerCase())
      return answered(found, (rows) => rows.filter(holds))
    }
    case 'find':
      return answered(await tx.find(CARDS, step.query), (rows) =>
        expectedRows(CARDS, rows, step.query),
      )
    case 'pause':
      await pause()
      return (rows) => rows
  }
}

function picked(rows: readonly Row[], pick: number): number {
  return rows[pick % (rows.length + 1)]?.id ?? UNKNOWN_ID
}

function answered(found: readonly Row[], expected: Replay): Replay {
  return (rows) => {
    assert.deepEqual(found, expected(rows))
    return rows
  }
}
