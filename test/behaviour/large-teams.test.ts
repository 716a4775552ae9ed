import { expect, test } from 'vitest'
import { treeWorkspace } from '../support/creative-calls.js'

const numbers = (count) => Array.from({ length: count }, (_, n) => n)

/** The given field of a list's pages, joined. */
async function allPages(caller, command, args, field) {
  const page = await caller.call(command, args)
  const more = page.next?.find(({ tool }) => tool === command)
  return [...page[field], ...(more ? await allPages(caller, command, more.arguments, field) : [])]
}

test('a list of more than a page of readers has each once, however they come to read', async () => {
  const w = await treeWorkspace()
  const id = await w.add('Plan')
  const readers = []
  const shutOut = []
  for (const n of numbers(330)) {
    const [access, level] = [
      ['write'],
      ['no_access', 'read'],
      ['read'],
      ['no_access'],
      ['read', 'no_access'],
    ][n % 5]
    const actor = await w.call('actor_add', { name: `a${n}`, kind: 'person', access })
    if (level) await w.share(id, `a${n}`, level)
    if (n % 5 < 3) readers.push(actor.id)
    if (n % 5 === 4) shutOut.push(actor.id)
  }
  const recipients = async () =>
    (await allPages(w, 'topic_recipients', { topic_id: id }, 'recipients')).map((one) => one.id)

  const detail = await w.call('creative_detail', { id })
  expect(await recipients()).toEqual(readers)
  expect(detail.assignable).toEqual([1, ...readers])
  expect(detail.candidates_truncated).toBeUndefined()

  await w.share(id, 'everyone', 'read')
  const all = numbers(330)
    .map((n) => n + 2)
    .filter((one) => !shutOut.includes(one))
  expect(await recipients()).toEqual(all)
  expect(await w.call('creative_detail', { id })).toMatchObject({
    assignable: [1, ...all].slice(0, 200),
    candidates_truncated: true,
  })
})

test("a guest's cron jobs are found among many, also one in a topic that it has lost", async () => {
  const w = await treeWorkspace()
  const guest = await w.person('guest', { access: 'no_access' })
  const [shared, lost, other] = [await w.add('Shared'), await w.add('Lost'), await w.add('Other')]
  const schedule = async (by, topic_id) =>
    (await by.call('cron_create', { topic_id, schedule: '0 9 * * 1', content: 'Weekly' })).id
  for (const id of [shared, lost]) await w.share(id, 'guest', 'write')

  const wanted = [await schedule(w, shared)]
  for (let n = 0; n < 60; n++) await schedule(w, other)
  wanted.push(await schedule(guest, lost), await schedule(w, shared))
  await schedule(w, lost)
  await w.share(lost, 'guest', 'no_access')

  expect((await allPages(guest, 'cron_list', {}, 'jobs')).map(({ id }) => id)).toEqual(wanted)
  expect(await allPages(w, 'cron_list', {}, 'jobs')).toHaveLength(64)
})
