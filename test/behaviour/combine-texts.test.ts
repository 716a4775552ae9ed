import { expect, it } from 'vitest'
import { combine } from '../../src/adapters/frontends/console/tree/combine.js'

const lines = (letters?: string) => letters?.split('').join('\n')

it.each([
  ['changes to different lines', 'abc', 'Xbc', 'abY', 'XbY'],
  ['changes to neighbours', 'ab', 'Xb', 'aY', 'XY'],
  ['two additions at the end', 'a', 'aX', 'aY', 'aXY'],
  ['a removal and an addition', 'abc', 'ac', 'Yabc', 'Yac'],
  ['the same change twice', 'abc', 'aXc', 'aXcY', 'aXcY'],
  ['two changes to one line', 'abc', 'aXc', 'aYc', undefined],
  ['an addition among removed lines', 'abcd', 'ad', 'abYcd', undefined],
])('combines two edits only where both can stay: %s', (_, base, theirs, mine, both) => {
  expect(combine(lines(base), lines(theirs), lines(mine))).toBe(lines(both))
})
