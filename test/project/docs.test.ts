import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { commandReference } from '../../scripts/command-reference.js'

const pages = [
  'README.md',
  ...readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
]

test('the command reference is what `npm run docs` writes', () => {
  expect(readFileSync('docs/commands.md', 'utf8')).toBe(commandReference())
})

test.each(pages)('every link in %s leads to a file', (page) => {
  const prose = readFileSync(page, 'utf8').replace(/```[^]*?```|`[^`\n]*`/g, '')
  const targets = Array.from(prose.matchAll(/\]\((?!https?:|#)([^)#]+)/g), ([, target]) => target)
  expect(targets.filter((target) => !existsSync(join(dirname(page), target)))).toEqual([])
})
