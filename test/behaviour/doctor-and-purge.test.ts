import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { SCHEMA } from '../../src/domain/workspace/catalog.js'
import { fullTeam } from '../support/full-workspace.js'
import { expectRefused, topicTeam } from '../support/topic-team.js'
import { dump, tempFolder } from '../support/workspace.js'

const tableOf = (name) => SCHEMA.tables.find((table) => table.name === name)
const other = (value) =>
  typeof value === 'boolean' ? !value : typeof value === 'number' ? value + 1 : `${value}7`

/** Changes a column of the row, or with none deletes the row. */
async function spoil({ owner, child }, name, column?, value?) {
  const rows = (await dump(owner.store))[name]
  const row = ['creatives', 'descriptions'].includes(name)
    ? rows.find(({ id }) => id === child)
    : rows[0]
  await owner.store.write((tx) =>
    column
      ? tx.update(tableOf(name), [{ id: row.id, [column]: value ?? other(row[column]) }])
      : tx.delete(tableOf(name), [row.id]),
  )
}

test.each([
  ...['progress', 'progress_sum', 'children', 'done_children', 'path', 'title'].map((column) => [
    'creatives',
    column,
  ]),
  ['creatives', 'open_blockers'],
  ['creatives', 'stopped_above'],
  ['creatives', 'state', 'workable'],
  ['topic_totals', 'count'],
  ['topic_totals', 'chars'],
  ['topic_totals', 'recent_ids', '[]'],
  ['topic_reads', 'known_messages'],
  ['message_parties', 'topic_id'],
  ['content_parts', 'text'],
  ['taggings', 'tag'],
  ...['taggings', 'blockings', 'topic_totals', 'content_parts'].map((name) => [name]),
])('doctor finds and repairs a fault in %s %s', async (...fault) => {
  const team = await fullTeam()
  const { owner } = team
  await spoil(team, ...fault)
  const spoiled = await dump(owner.store)

  const found = await owner.call('doctor')
  expect(found).toMatchObject({ healthy: false, fixed_count: 0 })
  expect(new Set(found.problems.map(({ table }) => table))).toEqual(new Set([fault[0]]))
  expect(await dump(owner.store)).toEqual(spoiled)

  expect((await owner.call('doctor', { fix: true })).healthy).toBe(true)
  expect((await owner.call('doctor')).problems).toEqual([])
})

test.each(['descriptions', 'long_contents'])('a lost row of %s stays a problem', async (name) => {
  const team = await fullTeam()
  await spoil(team, name)
  expect(await team.owner.call('doctor', { fix: true })).toMatchObject({
    healthy: false,
    problems: [{ fixable: false }],
  })
})

test('purging the trash leaves no row or text of it, and the rest whole', async () => {
  const { owner, doomed, waiting, child, texts } = await fullTeam()
  const before = await texts()
  expect(await owner.call('purge', { trash: true })).toMatchObject({
    creative_count: 1,
    message_count: 5,
  })

  const tables = await dump(owner.store)
  const left = Object.entries(tables).flatMap(([name, rows]) =>
    rows
      .filter((row) => row.creative_id === doomed || JSON.stringify(row).includes('zebra'))
      .map((row) => [name, row]),
  )
  expect(left).toEqual([])
  expect(tables.image_bytes).toHaveLength(1)
  expect(tables.approvals).toHaveLength(1)
  expect(tables.creatives.find(({ id }) => id === waiting).blocked_by).toBe(`[${child}]`)
  expect(await texts()).toEqual(before)
  expect((await owner.call('doctor')).problems).toEqual([])
})

test("a purged private message is gone from SQLite's file", async () => {
  const store = join(tempFolder(), 'store.db')
  const { owner, editor, post, share } = await topicTeam({ store })
  await share('editor', 'write')
  const message_id = await post('zebra crossing '.repeat(900), { to: ['bot'] }, editor)
  await owner.call('purge', { message_id })
  await owner.close()
  expect(readFileSync(store).includes('zebra')).toBe(false)
})

test('purge wants one thing to erase, which exists', async () => {
  const { owner } = await topicTeam()
  for (const args of [{}, { trash: true, message_id: 1 }])
    await expectRefused(owner, () => owner.call('purge', args), 'invalid')
  await expectRefused(owner, () => owner.call('purge', { message_id: 9 }), 'not_found')
})
