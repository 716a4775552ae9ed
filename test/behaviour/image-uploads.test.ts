import { expect, test } from 'vitest'
import { expectRefused, numbers, topicTeam } from '../support/topic-team.js'
import { dump } from '../support/workspace.js'

const GIF = btoa('GIF89a')
const DAY = 24 * 60 * 60 * 1000

async function uploadTeam() {
  const team = await topicTeam()
  const { owner, topic } = team
  const upload = async (filename = 'dot.gif', args = {}, by = owner) =>
    (await by.call('image_upload', { topic_id: topic, filename, data: GIF, ...args })).upload_id
  const stored = async () => (await dump(owner.store)).image_bytes.length
  return { ...team, upload, stored }
}

test('uploads are attached in the order given, and a retry posts nothing', async () => {
  const { owner, upload, post, texts } = await uploadTeam()
  const [a, b] = [await upload('a.gif'), await upload('b.gif')]
  expect(await texts()).toEqual([])

  const args = { uploads: [b, a], once: 'key' }
  expect(await post('', args)).toBe(await post('', args))
  expect(await texts()).toEqual([expect.stringMatching(/"b.gif".*\n.*"a.gif"/s)])
  await expectRefused(owner, () => post('again', { uploads: [a] }), 'not_found', /one message/)
})

test('an upload is for its sender and its topic, and counts toward the limit', async () => {
  const { owner, editor, addTopic, share, upload, post } = await uploadTeam()
  const uploads = [await upload()]
  const topic_id = await addTopic()
  const images = numbers(20).map(() => ({ filename: 'dot.gif', data: GIF }))
  await expectRefused(owner, () => post('x', { uploads }, editor), 'not_found')
  await expectRefused(owner, () => post('x', { uploads, topic_id }), 'not_found')
  await expectRefused(owner, () => post('x', { uploads, images }), 'too_large', /21/)
  await expectRefused(owner, () => upload('a.txt', { data: btoa('text') }), 'invalid', /a.txt/)
  await share('editor', 'read')
  await expectRefused(owner, () => upload('a.gif', {}, editor), 'forbidden')
})

test('uploads that are never posted do not pile up, and posted ones stay', async () => {
  const { owner, editor, clock, upload, post, stored } = await uploadTeam()
  await post('kept', { uploads: [await upload()] })
  for (const number of numbers(45)) await upload(`${number}.gif`)
  expect(await stored()).toBe(1 + 40)

  const uploads = [await upload()]
  clock.advance(DAY)
  await expectRefused(owner, () => post('late', { uploads }), 'not_found')
  for (const name of ['a.gif', 'b.gif']) await upload(name, {}, editor)
  expect(await stored()).toBe(1 + 2)
})

test('a purge erases the uploads to its topics', async () => {
  const { owner, creative, upload } = await uploadTeam()
  await upload('zebra.gif')
  await owner.call('creative_batch_service', { operations: [{ action: 'delete', id: creative }] })
  await owner.call('purge', { trash: true })
  expect(await dump(owner.store)).toMatchObject({ uploads: [], images: [], image_bytes: [] })
})
