import { expect, test } from 'vitest'
import { addTask, sandbox } from '../support/program.js'
import { numbers } from '../support/topic-team.js'

async function withUnread(count) {
  const box = sandbox()
  const owner = await box.library()
  await owner.call('actor_add', { name: 'bot', kind: 'agent' })
  const topic_id = await addTask(owner)
  const ids = []
  for (const n of numbers(count))
    ids.push((await owner.as('bot').call('message_post', { topic_id, content: `Line ${n}` })).id)

  const unread = async () => (await owner.call('topic_unread', { topic_id })).unread_count
  return { box, owner, topic_id, ids, unread }
}

const linesOf = ({ stdout }) => [...stdout.matchAll(/^> Line (\d+)/gm)].map(([, n]) => Number(n))

test('read --mark-read starts at the first unread message, and marks what it showed', async () => {
  const { box, topic_id, unread } = await withUnread(70)
  const first = await box.run(`read ${topic_id} --mark-read`)
  expect(linesOf(first)).toEqual(numbers(50))
  expect(first.stderr).toContain(`pleach read ${topic_id} --unread --mark-read`)
  expect(await unread()).toBe(20)

  expect(linesOf(await box.run(`read ${topic_id} --unread --limit 2`))).toEqual([51, 52])
  expect(await unread()).toBe(20)
  await box.run(`read ${topic_id} --unread --mark-read`)
  expect(await unread()).toBe(0)
})

test('a page that skips unread messages marks nothing, and says so', async () => {
  const { box, topic_id, ids, unread } = await withUnread(5)
  const { stderr } = await box.run(
    `read ${topic_id} --mark-read --limit 2 --max-message-id ${ids[4]}`,
  )
  expect(stderr).toContain('Nothing was marked')
  expect(await unread()).toBe(5)
  expect((await box.run(`read ${topic_id} --unread --offset 1`)).stderr).toMatch(/one topic/)
})

test('topic mark-read and mark-unread move the cursor without showing a message', async () => {
  const { box, topic_id, ids } = await withUnread(5)
  expect((await box.run(`topic mark-read ${topic_id}`)).stdout).toContain('0 unread')
  expect((await box.run(`topic mark-unread ${topic_id} ${ids[2]}`)).stdout).toContain('3 unread')
})
