import { expect, test } from 'vitest'
import { meter } from '../support/meter.js'
import { syncTeam } from '../support/sync-team.js'

const planOf = (count: number) =>
  `# Plan\n${Array.from({ length: count }, (_, at) => `${at % 20 === 0 ? `\n## Part ${at}\n\n` : ''}- [ ] Step ${at}\n`).join('')}`

/** What a sync of the changed text asks of the store, and how many rows it leaves different. */
async function costOf(count: number, change: (text: string) => string) {
  const t = await syncTeam()
  await t.sync({ markdown: planOf(count), in_order: true })
  const rowsNow = async () =>
    Object.entries(await t.tables()).flatMap(([name, rows]) =>
      rows.map((row) => name + JSON.stringify(row)),
    )
  const before = new Set(await rowsNow())

  const used = meter(t.owner.store)
  await t.sync({ markdown: change(t.text) })
  return { ...used, written: (await rowsNow()).filter((row) => !before.has(row)).length }
}

test.each([
  ['a tick', (text) => text.replace('[ ] Step 3\n', '[x] Step 3\n')],
  ['a new line', (text) => text.replace('Step 3\n', 'Step 3\n- [ ] Sweep up\n')],
])(
  '%s makes as many calls, and writes as many rows, in a long plan as in a short one',
  async (_, change) => {
    const [short, long] = [await costOf(100, change), await costOf(1000, change)]
    expect(long.calls).toBe(short.calls)
    expect(long.written).toBe(short.written)
    expect(long.written).toBeLessThan(25)
    expect(long.rows / short.rows).toBeLessThan(10.5)
  },
)

test('ticking and rewording every line takes no call for each', async () => {
  const change = (text) =>
    text.replace(/\[ \] Step \d+/g, (line) => `${line.replace('[ ]', '[x]')} done`)
  const [short, long] = [await costOf(100, change), await costOf(400, change)]
  // The tree reads each part that is no longer blocked.
  expect(long.calls - short.calls).toBeLessThanOrEqual(300 / 20)
})
