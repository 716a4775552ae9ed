import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { exportsOf } from '../../scripts/entry-points.js'
import { additions, breaches, promisedSurface } from '../../scripts/surface-changes.js'
import { currentSurface } from '../../scripts/surface.js'
import { tempFolder } from '../support/workspace.js'

const promised = promisedSurface()
const current = await currentSurface()

test('nothing public has disappeared, and no argument has become required', () => {
  expect(breaches(promised, current).join('\n')).toBe('')
})

test('all that is public is in the snapshot', () => {
  expect(additions(promised, current).join('\n')).toBe('')
})

test.each([
  'export pleach value openWorkspace',
  'export pleach/http type DoorOptions',
  'command topic_create name: string',
  'command topic_messages order = asc',
  'tool brief listed by default',
  'terminal ready --claim: boolean',
  'route POST /mcp',
  'variable PLEACH_STORE',
  'refusal conflict exits 5',
])('the loss of "%s" is a breach', (lost) => {
  const later = current.filter((line) => line !== lost)
  expect(breaches(current, later)).toEqual([expect.stringContaining(`"${lost}" has disappeared`)])
})

test.each(['command topic_create name', 'command whoami reason', 'terminal tree #1'])(
  'requiring "%s" is a breach',
  (argument) => {
    expect(breaches(current, [...current, `${argument} required`])).toEqual([
      expect.stringContaining(`"${argument}" has become required`),
    ])
  },
)

test('a new command, or an argument that became optional, only asks for a new snapshot', () => {
  const later = [
    ...current.filter((line) => line !== 'command search query required'),
    'command greet: object',
    'command greet name required',
  ]
  expect(breaches(current, later)).toEqual([])
  expect(additions(current, later)).toEqual(
    Array(3).fill(expect.stringContaining('run npm run surface')),
  )
  expect(additions(current, later).at(-1)).toContain('"command search query" has become optional')
})

test('an entry point may not export all of a module', () => {
  const source = join(tempFolder(), 'index.ts')
  writeFileSync(source, "export { one } from './one.js'\nexport * from './rest.js'\n")
  expect(() => exportsOf(source)).toThrow('Name each export')
})
