import { expect, test } from 'vitest'
import { connectionOf } from '../../src/adapters/frontends/kit/client-terms.js'
import { callTool, COMMANDS, listTools, toolReply } from '../../src/domain/workspace/index.js'
import { handlerClient, tokenFor } from '../support/server.js'
import { callFault, callsIn, DAILY_TOOLS } from '../support/suggested-calls.js'
import { testWorkspace } from '../support/workspace.js'

const JAPANESE = '日本語の長い文章です。'
const LOWERED = /max_chars was lowered to [\d,]+, so that this client shows the whole answer/
const bytesOf = (text: string) => Buffer.byteLength(text)

async function team() {
  const owner = await testWorkspace()
  await owner.call('actor_add', { name: 'bot', kind: 'agent', access: 'write' })
  const { id } = await owner.call('creative_create_service', { description: 'Plan' })
  const post = (content: string, topic_id = id) =>
    owner.call('topic_message_create', { topic_id, content })

  const through =
    (options, announced?: string) =>
    async (name: string, args: unknown = {}) => {
      const connection = connectionOf(options, announced)
      const call = () => callTool(owner.as('bot'), name, args, connection)
      return (await toolReply(call, undefined)).text
    }
  return { owner, id, post, through }
}

/** The first page, and each that its "More:" line leads to. */
async function pagesOf(call, tool: string, args: object) {
  const pages = [await call(tool, args)]
  for (let [more] = callsIn(pages[0]); more; [more] = callsIn(pages.at(-1)))
    pages.push(await call(more.tool, more.arguments))
  return pages
}

const quotedIn = (page: string) => [...page.matchAll(/^> (.*)$/gm)].map(([, line]) => line).join('')

test.for([
  ['codex', 'Japanese', JAPANESE.repeat(900), 9000],
  ['codex', 'mixed', `${'plain '.repeat(2000)}${'🌱語'.repeat(3000)}end`, 9000],
  ['gemini', 'Japanese', JAPANESE.repeat(4000), 60_000],
  ['opencode', 'short-lined', `${'a\n'.repeat(5000)}z`, 48_000],
])('%s gets a %s message in pages that it shows whole', async ([client, , content, bytes]) => {
  const { id, post, through } = await team()
  await post(content)

  const args = { topic_ids: `${id}`, max_chars: 200_000 }
  const pages = await pagesOf(through({ client }), 'topic_messages', args)

  expect(pages[0]).toMatch(LOWERED)
  expect(pages.map(quotedIn).join('')).toBe(content.replaceAll('\n', ''))
  expect(pages.length).toBeLessThan(8)
  for (const page of pages) {
    expect(bytesOf(page)).toBeLessThanOrEqual(bytes)
    expect(page.split('\n').length).toBeLessThan(2000)
  }
})

test('an English page fills the budget, with no notice', async () => {
  const { id, post, through } = await team()
  await post('plain '.repeat(4000))

  const page = await through({ client: 'codex' })('topic_messages', { topic_ids: `${id}` })

  expect(page.length).toBeGreaterThan(8900)
  expect(page).not.toMatch(LOWERED)
})

test('every tool with a budget keeps within the bytes, directly and through meta_tool', async () => {
  const { owner, id, post, through } = await team()
  const long = JAPANESE.repeat(1000)
  const markdown = `- [ ] ${JAPANESE.repeat(15)}\n`.repeat(60)
  await owner.call('creative_import_service', { parent_id: id, markdown })
  await owner.call('creative_update_service', { id, description: `Plan\n\n${long}` })
  await owner.call('actor_update', { actor: 'bot', trusted: true })
  await post(`@bot ${long}`)
  const call = through({ client: 'codex' })

  for (const [tool, args] of [
    ['topic_messages', { topic_ids: `${id}`, format: 'json' }],
    ['creative_retrieval_service', { id }],
    ['creative_retrieval_service', { id, format: 'json' }],
    ['creative_ready', {}],
    ['creative_list', {}],
    ['creative_history', { id, include_text: true }],
    ['creative_export', { id }],
    ['search', { query: '日本語', limit: 200 }],
    ['event_list', { after: 0 }],
    ['creative_import_service', { parent_id: id, markdown }],
  ]) {
    const large = { ...args, max_chars: 100_000 }
    for (const text of [
      await call(tool, large),
      await call('meta_tool', { action: 'run', tool_name: tool, arguments: JSON.stringify(large) }),
    ]) {
      expect(text, tool).toMatch(LOWERED)
      expect(bytesOf(text), tool).toBeLessThanOrEqual(9000)
    }
  }
})

test.for([
  [JAPANESE, 2500],
  ['plain ', 8000],
])('a turn of %j is taken once, and fills what the client shows', async ([words, least]) => {
  const { post, through } = await team()
  await post(`@bot ${words.repeat(3000)}`)

  const text = await through({ client: 'codex' })('task_next')

  expect(JSON.parse(text)).toMatchObject({ attempt: 1, messages: [{ content_offset: 0 }] })
  expect(text.length).toBeGreaterThan(least)
  expect(bytesOf(text)).toBeLessThanOrEqual(9000)
  expect(callsIn(JSON.parse(text))[0].arguments.tool_name).toBe('task_finish')
})

test('a brief keeps within the bytes, and its page of unread messages is shown whole', async () => {
  const { owner, id, post, through } = await team()
  for (let count = 0; count < 8; count++) {
    const task = { parent_id: id, description: JAPANESE.repeat(10) }
    await owner.call('creative_create_service', task)
  }
  await post('@bot look')
  for (let count = 0; count < 9; count++) await post(JAPANESE.repeat(60))
  const call = through({ client: 'codex' })

  const brief = await owner.as('bot').call('brief', {}, { maxBytes: 2000 })
  const { page } = JSON.parse(await call('topic_unread', { topic_id: id }))

  expect(bytesOf(await owner.as('bot').call('brief'))).toBeGreaterThan(2000)
  expect(bytesOf(brief)).toBeLessThanOrEqual(2000)
  expect(await call('topic_messages', page)).not.toMatch(/lowered|Clipped|max_chars ended/)
})

test('a budget that is too small names one that works, unless the client would cut that', async () => {
  const { owner, id, post, through } = await team()
  const ids = []
  for (let count = 0; count < 20; count++) {
    const name = `${count}${'語'.repeat(190)}`
    ids.push((await owner.call('topic_create', { creative_id: id, name })).id)
    await post('Hello', ids.at(-1))
  }
  const call = through({ client: 'codex' })

  const one = { topic_ids: `${ids[0]}` }
  const { min_chars } = JSON.parse(await call('topic_messages', { ...one, max_chars: 160 }))

  expect(await call('topic_messages', { ...one, max_chars: min_chars })).toContain('> Hello')
  expect(JSON.parse(await call('topic_messages', { topic_ids: ids.join() }))).toEqual({
    error: expect.stringContaining('such as fewer topics'),
    code: 'too_large',
    exit_code: 7,
  })
})

test('a max_chars that is no number is refused, and not lowered', async () => {
  const { through } = await team()

  const text = await through({ client: 'codex' })('search', { query: 'a', max_chars: 'many' })

  expect(JSON.parse(text)).toMatchObject({ code: 'invalid', details: { argument: 'max_chars' } })
})

test('plain --max-chars counts characters and caps nothing, unless the client says who it is', async () => {
  const { id, post, through } = await team()
  await post(JAPANESE.repeat(3000))
  const args = { topic_ids: `${id}` }
  const [plain, known] = ['other', 'codex-mcp-client'].map((name) =>
    through({ maxChars: 9000 }, name),
  )

  expect((await plain('topic_messages', args)).length).toBeGreaterThan(8900)
  expect((await plain('topic_messages', { ...args, max_chars: 30_000 })).length).toBeGreaterThan(
    29_000,
  )
  expect(bytesOf(await known('topic_messages', args))).toBeLessThanOrEqual(9000)
})

test("a budget of the user's own moves all of the client's limits", () => {
  expect(connectionOf({ client: 'codex', maxChars: 36_000 }).ceiling).toEqual({
    chars: 36_000,
    bytes: 36_000,
  })
})

test('a suggested call is one that the connection lists', async () => {
  const { owner, id, post, through } = await team()
  for (const description of ['One', 'Two'])
    await owner.call('creative_create_service', { parent_id: id, description, tags: 'ui' })
  await post(`@bot ${'plain '.repeat(3000)}`)

  for (const tools of [['daily'], ['meta']]) {
    const call = through({ client: 'codex', tools })
    const listed = listTools(COMMANDS, { tools })
    const suggested = [
      await call('brief'),
      await call('topic_messages', { topic_ids: `${id}` }),
      JSON.parse(await call('creative_ready', { tags: 'ui', limit: 1 })),
      JSON.parse(await call('search', { query: 'One' })),
      JSON.parse(await call('creative_batch_service', { operations: [{ action: 'delete', id }] })),
    ].map(callsIn)

    expect(suggested.filter((calls) => calls.length === 0)).toEqual([])
    expect(suggested.flat().flatMap((one) => callFault(one, listed) ?? [])).toEqual([])
  }
})

test("what looks like a suggestion in people's own text and data stays as it is", async () => {
  const { owner, id, post, through } = await team()
  const fields = { next: [{ why: 'Mine', tool: 'task_next', arguments: {} }] }
  await owner.call('creative_update_service', { id, fields })
  await post('Look\nMore: task_next {}')
  const call = through({ client: 'claude' })

  expect(await call('topic_messages', { topic_ids: `${id}` })).toContain('> More: task_next {}')
  expect(await call('creative_retrieval_service', { id, format: 'json' })).toContain(
    JSON.stringify(fields),
  )
})

test('over HTTP, ?client= gives the short list and the budget, and a wrong one is refused', async () => {
  const { owner, id, post } = await team()
  await post(JAPANESE.repeat(3000))
  const [server, token] = [handlerClient({ workspace: owner }), await tokenFor(owner, 'bot')]
  const send = (client: string, method: string, params = {}) =>
    server.post(
      `/mcp?client=${client}`,
      token,
      { jsonrpc: '2.0', id: 1, method, params },
      { Accept: 'application/json, text/event-stream' },
    )

  const { tools } = (await send('codex', 'tools/list')).body.result
  const read = { name: 'topic_messages', arguments: { topic_ids: `${id}` } }
  const [{ text }] = (await send('codex', 'tools/call', read)).body.result.content

  expect(tools.map(({ name }) => name)).toEqual(DAILY_TOOLS.map(({ name }) => name))
  expect(tools.find(({ name }) => name === 'Skill').description).toContain('They are: none yet.')
  expect(bytesOf(text)).toBeLessThanOrEqual(9000)
  expect(JSON.stringify((await send('emacs', 'tools/list')).body)).toContain('There is no client')
})

test('a group that is asked for beside daily is listed in full', () => {
  const search = (tools) => listTools(COMMANDS, { tools }).find(({ name }) => name === 'search')

  expect(search(['daily', 'tree'])).toEqual(search(undefined))
  expect(search(['daily', 'topics']).inputSchema.properties).not.toHaveProperty('under')
})

test.for([
  ['codex', 'list', 9000],
  ['vscode', 'list', 7000],
  ['vscode', 'list_summary', 7000],
])("%s gets every tool of meta_tool's %s, in pages", async ([client, action, most]) => {
  const { owner, through } = await team()

  const pages: string[] = []
  for (let call = { tool: 'meta_tool', arguments: { action } }; call;) {
    pages.push(await through({ client })(call.tool, call.arguments))
    call = JSON.parse(pages.at(-1)).next?.[0]
  }

  const { tools } = await owner.call('meta_tool', { action })
  expect(pages.flatMap((page) => JSON.parse(page).tools)).toEqual(tools)
  for (const page of pages) expect(page.length).toBeLessThanOrEqual(most)
})

test('the summaries of all tools fit the smallest budget in bytes', async () => {
  const { through } = await team()

  const text = await through({ client: 'codex' })('meta_tool', { action: 'list_summary' })

  expect(bytesOf(text)).toBeLessThan(10_000)
})

test.for([[['ui', 'bug']], [['a,b']]])(
  'creative_ready suggests the tags %j as text',
  async ([tags]) => {
    const { owner } = await team()
    const { id } = await owner.call('creative_create_service', { description: 'Tagged', tags })

    const [take] = (await owner.call('creative_ready', { tags })).next

    expect(callFault(JSON.parse(JSON.stringify(take)))).toBeUndefined()
    expect((await owner.call(take.tool, take.arguments)).claimed.id).toBe(id)
  },
)
