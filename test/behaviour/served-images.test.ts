import { expect, test } from 'vitest'
import { splitMarkers } from '../../src/domain/topics/index.js'
import { MODES } from '../support/mcp-client.js'
import { addTask, messageTexts } from '../support/program.js'
import { handlerClient, listeningServer, tokenFor } from '../support/server.js'
import { testWorkspace } from '../support/workspace.js'

const SVG = '<svg xmlns="http://www.w3.org/2000/svg"/>'
const urlIn = (text) => /bytes: (\S+) \]/.exec(text)[1]

async function withImages(content = '@bot See', count = 1) {
  const workspace = await testWorkspace()
  await workspace.call('actor_add', { name: 'bot', kind: 'agent' })
  const topic_id = await addTask(workspace)
  const images = Array.from({ length: count }, () => ({ filename: 'a.svg', data: btoa(SVG) }))
  const { id } = await workspace.call('message_post', { topic_id, content, images })
  const stored = (await workspace.call('message_show', { id })).content
  return { workspace, topic_id, id, stored, token: await tokenFor(workspace) }
}

test.each(MODES)(
  "behind a server a marker's URL can be fetched, and read in %s mode",
  async (mode) => {
    const { workspace, topic_id } = await withImages()
    const server = await listeningServer({ workspace })
    const { client, text, call } = await server.mcp(await tokenFor(workspace, 'bot'), mode)

    const uri = urlIn(await text('topic_messages', { topic_ids: topic_id }))
    expect(uri).toContain(`${server.url}/assets/`)
    expect(await (await fetch(uri)).text()).toBe(SVG)
    expect((await client.readResource({ uri })).contents[0].blob).toBe(btoa(SVG))
    expect(urlIn((await call('task_next')).messages[0].content)).toBe(uri)
  },
)

test.each([
  [{}, 'http://localhost'],
  [{ 'X-Forwarded-Proto': 'https', 'X-Forwarded-Host': 'a.example, b' }, 'https://a.example'],
  [{ 'X-Forwarded-Prefix': '/tools/' }, 'http://localhost/tools'],
  [{ 'X-Forwarded-Host': 'no host' }, 'http://localhost'],
])('with the headers %j, the URL is under %s and the base path', async (headers, start) => {
  const { workspace, id, token } = await withImages()
  const server = handlerClient({ workspace, basePath: '/assets/:team' })
  const post = async (name, args) =>
    (await server.post(`/assets/red/api/${name}`, token, args, headers)).body

  const url = urlIn((await post('message_show', { id })).content)
  expect(url).toContain(`${start}/assets/red/assets/`)
  expect(await post('image_read', { url })).toMatchObject({ url, data: btoa(SVG) })
})

test.each([0, 3900, 15_000, 47_000, 70_000])(
  'pages of %i characters and 20 markers keep their budget and lose nothing',
  async (length) => {
    const { workspace, topic_id, stored, token } = await withImages('x'.repeat(length), 20)
    const call = handlerClient({ workspace }).callerWith(token)
    const max_chars = length > 4000 ? 5000 : 1200

    let read = ''
    for (let more = {}; more;) {
      const args = { topic_ids: topic_id, format: 'json', max_chars, ...more }
      const page = await call('topic_messages', args)
      const [{ messages, has_more, next_cursor, next_content_offset }] = page.topics
      expect(JSON.stringify(page).length).toBeLessThanOrEqual(max_chars)
      read += messages[0].content
      more = has_more && { cursor: next_cursor, content_offset: next_content_offset }
    }
    expect(read).toBe(stored.replaceAll('pleach://', 'http://localhost/'))
  },
)

test('an edit that starts from what a server showed keeps one marker, as it was stored', async () => {
  const { workspace, topic_id, id, stored, token } = await withImages('See')
  const call = handlerClient({ workspace }).callerWith(token)
  const { content } = await call('message_show', { id })
  expect(splitMarkers(content)).toEqual(splitMarkers(stored))

  await call('message_edit', { id, content: `Do ${content}` })
  expect(await messageTexts(workspace, topic_id)).toEqual([`Do ${stored}`])
})
