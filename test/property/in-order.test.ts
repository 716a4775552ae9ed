import fc from 'fast-check'
import { expect, test } from 'vitest'
import { ifFewer, inOrder, takeFirst } from '../../src/domain/core/index.js'

/** Every `step`th number of a stretch. */
const band = fc.record({
  from: fc.nat(12_000),
  length: fc.constantFrom(0, 3, 499, 500, 501, 2500, 12_000),
  step: fc.constantFrom(1, 2, 7),
})

const holds = ({ from, length, step }, n) => n >= from && n < from + length && n % step === 0

test('a list is what passes the filter, and costs a few times the quickest way to it', async () => {
  const numbers = Array.from({ length: 12_000 }, (_, n) => n)
  const asked = fc.record({
    bands: fc.array(band, { maxLength: 2 }),
    after: fc.option(fc.nat(12_000), { nil: undefined }),
    count: fc.constantFrom(1, 2, 51, 700),
    isNarrow: fc.boolean(),
  })

  await fc.assert(
    fc.asyncProperty(asked, async ({ bands, after, count, isNarrow }) => {
      const passes = (n) => bands.every((one) => holds(one, n))
      const parts = bands.map((one) => numbers.filter((n) => holds(one, n)).reverse())
      let cost = 0
      const read = (rows, limit) => {
        cost += Math.min(rows.length, limit)
        return rows.slice(0, limit)
      }

      const listed = inOrder<number, number, number>({
        stretch: async (last = -1, limit) => read(numbers.slice(last + 1), limit),
        compare: (a, b) => a - b,
        keep: async (rows) => rows.filter(passes),
        shortcuts: parts.map((rows) => async (most) => ifFewer(read(rows, most), most)),
        after,
        count,
        isNarrow,
      })

      const start = (after ?? -1) + 1
      const expected = numbers.slice(start).filter(passes).slice(0, count)
      expect(await takeFirst(listed, count)).toEqual(expected)

      const walk = (expected[count - 1] ?? numbers.length) + 1 - start
      const quickest = Math.min(walk, ...parts.map((rows) => rows.length))
      expect(cost).toBeLessThanOrEqual(12 * (quickest + count) + 1500)
    }),
    { seed: 1, numRuns: 400 },
  )
})
