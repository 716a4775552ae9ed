import { expect, it } from 'vitest'
import { foldText } from '../../src/domain/core/text/fold.js'

it('folds an endless run of combining marks in short runs, and keeps the words around it', () => {
  const folded = foldText(`Straße x${'\u0301\u0316'.repeat(5000)} CAFE\u0301`)
  const runs = folded.match(/[\u0301\u0316]+/g)!.map((run) => run.length)
  expect(runs).toEqual(Array(100).fill(100))
  expect(folded).toMatch(/^strasse x.* café$/)
})

it('folds a long text with ordinary accents as it folds its parts', () => {
  expect(foldText('Vie\u0302\u0323t '.repeat(1000))).toBe('việt '.repeat(1000))
})
