import { expect, test, vi } from 'vitest'
import { withProgressLine } from '../../src/adapters/frontends/cli/progress-line.js'
import { treeWorkspace } from '../support/creative-calls.js'
import { numbers, topicTeam } from '../support/topic-team.js'
import { beads } from '../support/tracker-files.js'

test('a batch holds from 1 to 1,000 operations', async () => {
  const w = await treeWorkspace()
  const creates = (length) => Array.from({ length }, () => ({ action: 'create', description: 'x' }))
  await w.refuses('invalid', () => w.batch())
  expect((await w.refuses('too_large', () => w.batch(...creates(1001)))).error).toContain('1,000')
  expect((await w.batch(...creates(1000))).results).toHaveLength(1000)
})

test('an import is refused past 100,000 Creatives, or with a block over the longest description', async () => {
  const w = await treeWorkspace()
  expect(
    (await w.refuses('too_large', () => w.importText('# a\n'.repeat(100_001)))).error,
  ).toContain('100,000')
  expect((await w.refuses('too_large', () => w.importText('a'.repeat(1_000_001)))).error).toContain(
    '1,000,000',
  )
})

test('a ring of 5,000 blockers loses one, and shows progress on a terminal', async () => {
  const w = await treeWorkspace()
  const files = beads(
    ...Array.from({ length: 5000 }, (_, at) => ({
      id: `r${at}`,
      after: [`r${(at + 4999) % 5000}`, 'gone'],
    })),
  )
  vi.stubEnv('TERM', 'xterm')
  const written = []
  const report = await withProgressLine(
    { isTTY: true, write: (text) => written.push(text) },
    (options) => w.call('tracker_import', { files, parent_id: 0, max_chars: 2000 }, options),
  )

  const counts = Object.fromEntries(report.unmapped.map(({ kind, count }) => [kind, count]))
  expect(counts).toEqual({ missing_id: 5000, impossible_blocker: 1, withheld: 1 })
  expect(JSON.stringify(report).length).toBeLessThanOrEqual(2000)
  expect(written.join('')).toContain('Writing 4,000 of 5,000')
})

test('an offset of thousands lands on the right message, past private ones', async () => {
  const { post, texts } = await topicTeam()
  for (const number of numbers(2_100)) await post(`${number}`, number % 3 ? {} : { to: 'bot' })
  expect(await texts({ offset: 2_050, limit: 2 })).toEqual(['49', '50'])
})
