import { expect, test, vi } from 'vitest'
import { withProgressLine } from '../../src/adapters/frontends/cli/progress-line.js'
import { scanForInjection } from '../../src/domain/index.js'
import { allPages, idsOf, picture, sorted } from '../support/browsing.js'
import { lines, treeWorkspace } from '../support/creative-calls.js'
import { numbers, topicTeam } from '../support/topic-team.js'
import { beads } from '../support/tracker-files.js'
import { workTeam } from '../support/work-team.js'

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

test('lanes and chains are whole in a subtree too large to load, among many blockings', async () => {
  const { w } = await workTeam()
  const task = (at) => `- [${at % 2 ? 'x' : ' '}] t${at}`
  const [{ id: under, children }] = (await w.importText(`# Plan\n${lines(2100, task)}`)).tree
  const ids = idsOf(await allPages(w, 'creative_children', { id: under, limit: 200 }))
  expect(new Set(ids).size).toBe(2100)
  expect(ids[0]).toBe(children[0].id)
  await w.add('stranger', undefined, { progress: 1 })
  const lane = async (state) =>
    sorted(idsOf(await allPages(w, 'creative_lane', { state, under, limit: 200 })))
  const [open, done] = [0, 1].map((rest) => ids.filter((_, at) => at % 2 === rest))
  expect(await lane('ready')).toEqual(open)
  expect(await lane('done')).toEqual(done)

  const small = await w.add('Small')
  await w.add('after', small, { blocked_by: [open[0]] })
  await w.add('far', undefined, { blocked_by: [await w.add('apart')] })
  const pictures = async () => [await picture(w, under), await picture(w, small), await picture(w)]
  const expected = [
    ['after', 't0'],
    ['after', 't0'],
    ['after', 'apart', 'far', 't0'],
  ]
  expect(await pictures()).toEqual(expected)
  for (let at = 0; at < 41; at++) await w.add('free', undefined, { blocked_by: done.slice(0, 50) })
  expect(await pictures()).toEqual(expected)

  await w.batch(
    ...open.slice(1, 130).map((id) => ({ action: 'update', id, blocked_by: [open[0]] })),
  )
  const crowded = await w.call('creative_blockings')
  expect([crowded.creatives.length, crowded.truncated]).toEqual([120, true])
  expect(await w.call('creative_detail', { id: open[0] })).toMatchObject({
    blocks_truncated: true,
  })
})

// A scan that is not linear would take hours on these.
test.each(['`', '```a\n', ' ', '_', 'ignore your ', 'a\u200b'])(
  'the scan for injections gets through a million characters of %j',
  (unit) => {
    expect(scanForInjection(unit.repeat(1e6 / unit.length)).found).toBe(false)
  },
)
