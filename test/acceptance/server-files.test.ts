import { randomBytes } from 'node:crypto'
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { CHUNK_BYTES } from '../../src/domain/scripts/files/files.js'
import { messageTexts } from '../support/program.js'
import { servedStore } from '../support/running-server.js'

test('random bytes go through the server and back unchanged, and can be listed and removed', async () => {
  const { start, box } = await servedStore()
  const { env, call } = await start()
  const bytes = randomBytes(6 * CHUNK_BYTES + 1)
  const size = bytes.length
  writeFileSync(join(box.folder, 'sent'), bytes)

  expect(await box.json('files put reports sent q3/a.bin', { env })).toMatchObject({ size })
  expect(await box.json('files get reports q3/a.bin', { env })).toMatchObject({ size })
  expect(readFileSync(join(box.folder, 'a.bin')).equals(bytes)).toBe(true)
  expect(await box.json('files list reports', { env })).toMatchObject({
    files: [{ name: 'q3/a.bin', size }],
  })
  await box.run('files remove reports q3/a.bin', { env })
  expect(await call('filestore')).toEqual({ stores: [{ name: 'reports', files: 0, bytes: 0 }] })
})

test('a download to a path that cannot exist is refused, and leaves nothing behind', async () => {
  const { box, owner } = await servedStore()
  await owner.call('file_write', { store: 'reports', name: 'a', data: 'YQ==' })
  writeFileSync(join(box.folder, 'plain'), '')

  for (const path of ['missing/a', 'plain/a', 'a'.repeat(300)])
    expect(await box.json(`files get reports a ${path}`)).toMatchObject({ code: 'invalid' })
  expect(readdirSync(box.folder).toSorted()).toEqual(['.pleach', 'plain'])
})

test("a name that climbs is refused, and reaches nothing on the server's disk", async () => {
  const { call, folder } = await (await servedStore()).start()
  const names = ['..', '../a', 'a/../../b', '..\\a', join(folder, 'a'), 'a//b']
  const places = [...names.map((name) => ({ store: 'reports', name })), { store: '..', name: 'a' }]

  for (const place of places) {
    expect(await call('file_write', { ...place, data: 'YQ==' })).toMatchObject({ code: 'invalid' })
    for (const command of ['file_read', 'file_remove'])
      expect(await call(command, place)).toMatchObject({ code: 'invalid' })
  }
  expect(await call('filestore')).toEqual({ stores: [] })
  expect(readdirSync(folder)).toEqual([])
})

test('an SVG is served in a sandbox, and HTML is not served at all', async () => {
  const { start, owner, topic_id } = await servedStore()
  const { call, url } = await start()
  const svg = '<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>'
  const html = btoa('<!DOCTYPE html><script>alert(1)</script>')
  const attach = (data) => call('message_post', { topic_id, images: [{ filename: 'a.svg', data }] })

  expect(await attach(btoa(svg))).not.toHaveProperty('error')
  const [text] = await messageTexts(owner, topic_id)
  const response = await fetch(url + /\/assets\/[\w-]+/.exec(text)[0])
  expect(await response.text()).toBe(svg)
  expect(Object.fromEntries(response.headers)).toMatchObject({
    'content-type': 'image/svg+xml',
    'content-disposition': expect.stringMatching(/^attachment/),
    'content-security-policy': expect.stringMatching(/^default-src 'none';.* sandbox$/),
    'x-content-type-options': 'nosniff',
  })

  expect(await attach(html)).toMatchObject({ code: 'invalid' })
  const page = { store: 'site', name: 'a.html', data: html }
  expect(await call('file_write', page)).toMatchObject({ success: true })
  for (const path of ['/assets/a.html', '/assets/site/a.html', '/site/a.html'])
    expect((await fetch(url + path)).status).toBe(404)
})
