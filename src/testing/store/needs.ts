import assert from 'node:assert/strict'
import { createHash } from 'node:crypto'
import { formatNumber } from '../../domain/core/index.js'
import type { Row, Store, TableSchema, Value } from '../../ports/index.js'
import { SCHEMA } from './fixtures.js'
import type { StoreCase } from './rig.js'

interface Need {
  /** Finishes the sentence "pleach needs …". */
  readonly needs: string
  /** The limits of engines that are known to stand in the way. */
  readonly suspects: string
  readonly tables?: readonly TableSchema[]
}

/** A case whose failure says what was needed, also when it is the engine that refuses. */
export function need(
  { needs, suspects, tables = SCHEMA.tables }: Need,
  check: (store: Store, reopen: () => Promise<Store>) => Promise<void>,
): StoreCase {
  return {
    name: `it takes ${needs}`,
    async run(rig) {
      try {
        const store = await rig.open({ version: 1, tables })
        await check(store, async () => {
          await store.close()
          return rig.open({ version: 1, tables })
        })
      } catch (cause) {
        const found = (cause instanceof Error ? cause.message : String(cause)).slice(0, 1000)
        const message = `pleach needs ${needs}.\nFound: ${found}\nUsual causes: ${suspects}.`
        throw Object.assign(new assert.AssertionError({ message }), { cause })
      }
    },
  }
}

/** The same on every run, and no engine can compress it to fit. */
export function noise(length: number, seed = ''): Uint8Array {
  return new Uint8Array(createHash('shake256', { outputLength: length }).update(seed).digest())
}

export function noisyText(length: number, seed = ''): string {
  return Buffer.from(noise(length, seed)).toString('base64').slice(0, length)
}

/** In place of `deepEqual`, which would take minutes to show how such rows differ. */
export function assertRows(what: string, found: readonly Row[], expected: readonly Row[]): void {
  if (found.length !== expected.length)
    assert.fail(
      `${what} gave ${formatNumber(found.length)} of ${formatNumber(expected.length)} rows`,
    )

  expected.forEach((row, at) => {
    if (found[at]?.id !== row.id)
      assert.fail(`${what} gave the id ${found[at]?.id} in place of ${row.id}`)

    for (const [column, cell] of Object.entries(row)) {
      const difference = differenceOf(found[at]?.[column], cell)
      if (difference) assert.fail(`${what} gave the column ${column} ${difference}`)
    }
  })
}

function differenceOf(found: Value | undefined, expected: Value): string | undefined {
  if (found === expected) return undefined

  if (found instanceof Uint8Array && expected instanceof Uint8Array) {
    if (found.length !== expected.length) return lengths(found.length, expected.length, 'bytes')
    return Buffer.compare(found, expected) === 0 ? undefined : 'with other bytes'
  }

  if (typeof found === 'string' && typeof expected === 'string' && expected.length > 100) {
    if (found.length === expected.length) return 'with other characters'
    const bytes = lengths(Buffer.byteLength(found), Buffer.byteLength(expected), 'bytes')
    return `${bytes}, and ${formatNumber(found.length)} characters`
  }
  return `as ${shown(found)} in place of ${shown(expected)}`
}

function lengths(found: number, expected: number, unit: string): string {
  return `with ${formatNumber(found)} of ${formatNumber(expected)} ${unit}`
}

function shown(cell: Value | undefined): string {
  if (cell instanceof Uint8Array) return `${formatNumber(cell.length)} bytes`
  return typeof cell === 'string' ? JSON.stringify(cell.slice(0, 100)) : String(cell)
}
