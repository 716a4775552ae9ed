import { existsSync, readFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { commandReference } from '../../scripts/command-reference.js'
import { blocksOf, PAGES, proseOf } from '../support/manual.js'

/** As GitHub makes them from the headings. */
const anchorsOf = (page) =>
  Array.from(proseOf(page).matchAll(/^#+ (.*)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  )

function leadsSomewhere(page, link) {
  const [path, anchor] = link.split('#')
  const file = path ? join(dirname(page), path) : page
  return existsSync(file) && (anchor === undefined || anchorsOf(file).includes(anchor))
}

test('the command reference is what `npm run docs` writes', () => {
  expect(readFileSync('docs/commands.md', 'utf8')).toBe(commandReference())
})

test.each(PAGES)('every link in %s leads to a file, and to a heading that it has', (page) => {
  const prose = proseOf(page).replace(/`[^`\n]*`/g, '')
  const links = Array.from(prose.matchAll(/\]\((?!https?:)([^)]+)/g), ([, link]) => link)
  expect(links.filter((link) => !leadsSomewhere(page, link))).toEqual([])
})

test("the manual's front page leads to every other", () => {
  const front = proseOf('docs/README.md')
  const others = PAGES.filter((page) => !page.endsWith('README.md'))
  expect(others.filter((page) => !front.includes(`(${basename(page)})`))).toEqual([])
})

test('every JSON sample parses', () => {
  const samples = PAGES.flatMap((page) => blocksOf(page, 'json'))
  expect(samples).not.toEqual([])
  for (const sample of samples) expect(() => JSON.parse(sample), sample).not.toThrow()
})
