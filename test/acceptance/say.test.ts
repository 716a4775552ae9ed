import { expect, test } from 'vitest'
import { LIMITS } from '../../src/domain/core/commands/limits.js'
import { gifFiles } from '../support/large-images.js'
import { messageTexts } from '../support/program.js'
import { servedStore } from '../support/running-server.js'

const flagsFor = (paths) => paths.flatMap((path) => ['--image', path])

test('say sends a server more images than one request holds, and only once for one key', async () => {
  const { box, owner, topic_id, start } = await servedStore()
  const { env } = await start()
  const paths = gifFiles(box.folder, [LIMITS.imageBytes.max, 6_700_000])
  const say = () => box.run(['say', topic_id, 'Both', '--once', 'k', ...flagsFor(paths)], { env })

  const first = await say()
  expect(first).toMatchObject({ code: 0, stderr: '' })
  expect(await say()).toEqual(first)
  expect(await messageTexts(owner, topic_id)).toEqual([
    expect.stringMatching(/shot-0.gif.*10485760 bytes.*shot-1.gif.*6700000 bytes/s),
  ])
})

test('say sends a server a small image with its message', async () => {
  const { box, owner, topic_id, start } = await servedStore()
  const { env } = await start()
  await box.run(['say', topic_id, 'One', ...flagsFor(gifFiles(box.folder, [100]))], { env })
  expect(await messageTexts(owner, topic_id)).toEqual([expect.stringContaining('100 bytes')])
})

test('say refuses an image that is too large by its name, and posts nothing', async () => {
  const { box, owner, topic_id } = await servedStore()
  const paths = gifFiles(box.folder, [100, LIMITS.imageBytes.max + 1])
  const { code, stderr } = await box.run(['say', topic_id, 'Both', ...flagsFor(paths)])
  expect(code).not.toBe(0)
  expect(stderr).toContain('shot-1.gif')
  expect(await messageTexts(owner, topic_id)).toEqual([])
})

test('the terminal names recipients, replies to them, and shows an admin a private hold', async () => {
  const { box, owner, topic_id } = await servedStore()
  await owner.call('actor_add', { name: 'bot', kind: 'agent' })
  for (const name of ['ana', 'ben']) await owner.call('actor_add', { name, kind: 'person' })
  const { id } = await box.json(`say ${topic_id} psst --to ben,bot --as ana`)

  expect((await box.run(`read ${topic_id} --as ben`)).stdout).toContain('(private to ben, bot)')
  expect((await box.run(`say ${topic_id} yes --reply-to ${id} --as ben`)).stdout).toContain(
    'private to ana, bot.',
  )
  expect((await box.run('tasks')).stdout).toBe(
    `[1] ready: a private turn holds topic ${topic_id}\n`,
  )
  expect((await box.run('cancel 1')).stdout).toContain('Cancelled 1 turn')
})
