import fc from 'fast-check'

const PIECES = [
  ['plan', 'Plan', 'ship', ' ', '\n', '\r\n', '\t'],
  // What folds, combines, or sorts differently by locale or by UTF-16.
  ['Größe', 'İ', 'ς', 'é', 'e\u0301', '계획', '日本', 'שלום', '😀', '👩‍👩‍👧', '\uff5e'],
  // What means something to SQL, a search engine, JSON or Markdown.
  ['%', '_', "'", '"', '\\', ' OR ', '*', '`', '# ', '<b>', '\u2028'],
  // What no store holds, and pleach turns into U+FFFD.
  ['\0', '\ud83d'],
].flat()

/** Short text that is never blank, in several scripts and with every kind of special character. */
export function awkwardText(): fc.Arbitrary<string> {
  return fc
    .array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 8 })
    .map((pieces) => pieces.join(''))
    .filter((text) => text.trim() !== '')
}

/** A document for `creative_import_service`: headings over nested lists of tasks and notes. */
export function markdownPlan(): fc.Arbitrary<string> {
  const title = fc.constantFrom('Plan', 'Ship it', 'Größe', '계획 😀', '`code` and *stress*', '5%_')
  const item = fc.record({ title, depth: fc.nat(2), box: fc.constantFrom('[ ] ', '[x] ', '') })
  const section = fc.record({ title, level: fc.nat(2), items: fc.array(item, { maxLength: 4 }) })

  return fc.array(section, { minLength: 1, maxLength: 3 }).map((sections) =>
    sections
      .map(({ title: heading, level, items }) => {
        let depth = -1
        const lines = items.map((one) => {
          depth = Math.min(one.depth, depth + 1)
          return `${'  '.repeat(depth)}- ${one.box}${one.title}\n`
        })
        return `${'#'.repeat(level + 1)} ${heading}\n\n${lines.join('')}`
      })
      .join('\n'),
  )
}
