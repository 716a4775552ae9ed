import fc from 'fast-check'
import { expect, it, test } from 'vitest'
import { jaccard2Gram, neighboursOf } from '../../src/domain/skills/novelty.js'

const textOf = (units) => fc.string({ unit: fc.constantFrom(...Array.from(units)), maxLength: 12 })
const text = fc.oneof(textOf('abAB1 \t.é😀𐐨'), textOf('abAB1   \t\n\r.'))
const flat = (one) => one.toLowerCase().split(/\s+/).filter(Boolean).join(' ')

function byPairs(a, b) {
  const [left, right] = [a, b].map((one) => {
    const points = Array.from(flat(one))
    return new Set(points.slice(1).map((point, at) => points[at] + point))
  })
  const shared = [...left].filter((pair) => right.has(pair)).length
  return flat(a) === flat(b) ? 1 : shared / (new Set([...left, ...right]).size || 1)
}

function byWords(a, b, all) {
  const words = (one) => [...new Set(flat(one).match(/[\p{L}\p{N}]+/gu))]
  const holders = (word) => all.filter((one) => words(one).includes(word)).length
  const weigh = (some) =>
    some.reduce((sum, word) => sum + (1 + Math.log((all.length + 1) / (holders(word) + 1))) ** 2, 0)
  return (
    weigh(words(a).filter((word) => words(b).includes(word))) /
    Math.sqrt(weigh(words(a)) * weigh(words(b)))
  )
}

it('finds the neighbours that plain sets of pairs and words find', () => {
  const property = fc.property(fc.array(text), fc.array(text, { maxLength: 3 }), (all, drafts) => {
    const skills = all.map((one) => ({ name: one, description: one }))
    for (const draft of drafts) {
      const { similar, likely } = neighboursOf(draft, skills, 0.1)
      const near = all.filter((one) => byPairs(draft, one) >= 0.1)
      expect(all.map((one) => jaccard2Gram(draft, one))).toEqual(
        all.map((one) => byPairs(draft, one)),
      )
      expect(similar).toEqual(near.toSorted((a, b) => byPairs(draft, b) - byPairs(draft, a)))
      expect(likely.toSorted()).toEqual(
        all.filter((one) => byWords(draft, one, all) >= 0.3).toSorted(),
      )
    }
  })
  fc.assert(property, { seed: 1, numRuns: 200 })
})

test('a likely duplicate that shares rarer words is named first', () => {
  const skills = ['deploy the site', 'the canary', 'the docs', 'the tests'].map((one) => ({
    name: one,
    description: one,
  }))
  expect(neighboursOf('Deploy the canary', skills).likely).toEqual([
    'the canary',
    'deploy the site',
  ])
})

test('the two lower-case sigmas count as one letter', () => {
  expect(jaccard2Gram('ΟΔΟΣ', 'οδοσ')).toBe(1)
})
