import fc from 'fast-check'
import { expect, test } from 'vitest'
import { decodeCursor, encodeCursor } from '../../src/domain/topics/paging/cursor.js'
import { clipPoint, longestFit, shorten } from '../../src/domain/core/text/clip.js'
import { GRAPHEMES } from '../support/paging-inputs.js'

const check = (...parts) => fc.assert(fc.property(...parts), { seed: 20_260_101, numRuns: 400 })

const graphemes = fc
  .array(fc.tuple(fc.constantFrom(...GRAPHEMES), fc.constantFrom(1, 2, 40)), { minLength: 1 })
  .map((runs) => runs.flatMap(([grapheme, times]) => Array(times).fill(grapheme)))
const part = fc.integer({ min: 1, max: Number.MAX_SAFE_INTEGER })
const cursor = fc.record({ topicId: part, arrival: part, messageId: part, version: part })

test('a clip keeps as many whole graphemes as fit, or else whole code points of the first', () =>
  check(graphemes, fc.nat(400), (pieces, length) => {
    const fitting = (units) =>
      units.reduce(
        ({ end, kept }, unit) => ({
          end: end + unit.length,
          kept: end + unit.length <= length ? end + unit.length : kept,
        }),
        { end: 0, kept: 0 },
      ).kept
    const expected = fitting(pieces) || fitting(Array.from(pieces[0]))
    const text = pieces.join('')
    expect(clipPoint(text, length)).toBe(expected)
    expect(longestFit(text, (start) => start.length <= length)).toBe(text.slice(0, expected))
  }))

test('a clip in a long row of flags falls between two flags', () => {
  expect(clipPoint('🇫🇷'.repeat(100), 202)).toBe(200)
})

test('a grapheme of hundreds of marks is split, so that a clip keeps most of its room', () => {
  expect(clipPoint(`ab${'\u0301'.repeat(900)}`, 500)).toBe(500)
})

test('a shortened text is within its length, and has an ellipsis only when it lost something', () =>
  check(graphemes, fc.integer({ min: 1, max: 400 }), (pieces, length) => {
    const text = pieces.join('')
    const short = shorten(text, length)
    expect(short.length).toBeLessThanOrEqual(length)
    expect(short.isWellFormed()).toBe(true)
    expect(short).toBe(text.length <= length ? text : `${text.slice(0, short.length - 1)}…`)
  }))

test('a cursor is short, needs no quoting, and decodes to what it was made of', () =>
  check(cursor, (made) => {
    expect(encodeCursor(made)).toMatch(/^[\w.]{1,56}$/)
    expect(decodeCursor(encodeCursor(made))).toEqual({ ...made })
  }))

test("a host's cursor decodes too, whatever numbers it holds", () => {
  const any = fc.oneof(
    fc.integer({ min: -2, max: 2 }),
    fc.double({ noNaN: true }).map((n) => n + 0),
  )
  check(fc.record({ topicId: any, arrival: any, messageId: any, version: any }), (made) => {
    expect(encodeCursor(made)).toMatch(/^[\w.+-]+$/)
    expect(decodeCursor(encodeCursor(made))).toEqual({ ...made })
  })
})

test('a number that a driver gave as text is that number, and any other part is named', () => {
  const made = { topicId: 12, arrival: 1, messageId: 1, version: 1 }
  expect(decodeCursor(encodeCursor({ ...made, topicId: '12' }))).toEqual(made)
  for (const messageId of ['f47ac10b', '', NaN, undefined, null])
    expect(() => encodeCursor({ ...made, messageId })).toThrow('messageId is no number')
})

test('a cursor with a character changed, lost or added does not decode', () =>
  check(cursor, fc.nat(), fc.nat(1), fc.string({ maxLength: 1 }), (made, place, lost, added) => {
    const text = encodeCursor(made)
    const at = place % text.length
    const damaged = text.slice(0, at) + added + text.slice(at + lost)
    fc.pre(damaged !== text)
    expect(decodeCursor(damaged)).toBeUndefined()
  }))
