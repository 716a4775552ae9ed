import { expect, test } from 'vitest'
import { diffRows } from '../../src/adapters/frontends/kit/diff-rows.js'

const textOf = (rows, leftOut) =>
  rows
    .filter(({ kind }) => kind !== leftOut)
    .map(({ pieces }) => pieces.map(({ text }) => text).join(''))
    .join('\n')

test('a diff marks the words that changed in a line', () => {
  const rows = diffRows('Title\nDeploy to staging today', 'Title\nDeploy to production today')

  expect(rows.map(({ kind }) => kind)).toEqual(['same', 'removed', 'added'])
  expect(rows.flatMap(({ pieces }) => pieces.filter(({ isChanged }) => isChanged))).toEqual([
    { text: 'staging', isChanged: true },
    { text: 'production', isChanged: true },
  ])
})

test('a diff holds both texts whole, even where they are too unlike to compare', () => {
  const lines = (word) => Array.from({ length: 20_000 }, (_, at) => `${word} ${at}`).join('\n')
  for (const [before, after] of [
    ['', 'a\n'],
    ['a\n\nb ', 'a\nb'],
    [lines('old'), lines('new')],
  ]) {
    const rows = diffRows(before, after)
    expect([textOf(rows, 'added'), textOf(rows, 'removed')]).toEqual([before, after])
  }
})
