import { build } from 'esbuild'
import { afterAll, describe, expect, it, onTestFinished } from 'vitest'
import { listen } from '../../src/adapters/frontends/http/listen.js'
import { createHttpHandler } from '../../src/entry-points/http.js'
import { closeBrowser, eventually, newContext } from '../support/browser.js'
import { CHROMIUM } from '../support/chromium.js'
import { addTask, sandbox } from '../support/program.js'
import { tokenFor } from '../support/server.js'
import { startServer } from '../support/start-server.js'
import { testWorkspace } from '../support/workspace.js'

afterAll(closeBrowser)

/** The built entry point, as a host's bundler finds it. */
const bundled = () =>
  build({
    stdin: { contents: "export * from 'pleach/client'", resolveDir: '.' },
    bundle: true,
    platform: 'browser',
    globalName: 'pleach',
    write: false,
    metafile: true,
  })

async function serve(handler) {
  const server = await listen(handler, '127.0.0.1', 0)
  onTestFinished(() => server.close())
  return server.url
}

/** A host's page on a port of its own, with the client as the global `pleach`. */
async function hostPage() {
  const headers = { 'Content-Type': 'text/html', 'Set-Cookie': 'user=ana' }
  const origin = await serve(async () => new Response('<title>Host</title>', { headers }))
  const context = await newContext()
  onTestFinished(() => context.close())

  const page = await context.newPage()
  await page.goto(origin)
  await page.addScriptTag({ content: (await bundled()).outputFiles[0].text })
  return { page, origin, heard: () => page.evaluate(() => window.heard) }
}

async function programFor(origin: string) {
  const box = sandbox()
  const owner = await box.library()
  async function start(port = '0') {
    const args = ['serve', '--port', port, '--allow-origin', origin]
    const { ready, stop } = await startServer(args, box.folder, box.storeEnv)
    return { url: ready.url, kill: () => stop('SIGKILL') }
  }
  return { owner, token: await tokenFor(owner), start, ...(await start()) }
}

const logOf = async (workspace, after) => (await workspace.call('event_list', { after })).events

it('pleach/client brings no other package into a page', async () => {
  const inputs = Object.keys((await bundled()).metafile.inputs)
  expect(inputs).toContain('dist/entry-points/client.js')
  expect(inputs.filter((path) => path.includes('node_modules'))).toEqual([])
})

describe.skipIf(!CHROMIUM)('a page of another origin', () => {
  it('calls, and follows events through a crash of the server until its token is revoked', async () => {
    const { page, origin, heard } = await hostPage()
    const { owner, url, token, kill, start } = await programFor(origin)

    const { after, id, text, refusal } = await page.evaluate(
      async (options) => {
        const { call, events } = pleach.createClient(options)
        const { next_after } = await call('event_list')
        Object.assign(window, { heard: [], retries: 0 })
        async function follow() {
          const onRetry = () => window.retries++
          for await (const event of events({ after: next_after, onRetry })) window.heard.push(event)
        }
        window.ended = follow().catch((error) => error.code)

        const made = await call('creative_create_service', { description: 'Ship' })
        await call('topic_message_create', { topic_id: made.id, content: 'Prêt 🌿' })
        const error = await call('creative_detail', { id: 99 }).catch((thrown) => thrown)
        return {
          after: next_after,
          id: made.id,
          text: await call('topic_messages', { topic_ids: [made.id] }),
          refusal: error instanceof pleach.PleachError && error.code,
        }
      },
      { url, token },
    )
    expect(text).toContain('Prêt 🌿')
    expect(refusal).toBe('not_found')
    const before = await logOf(owner, after)
    expect(before).toContainEqual(expect.objectContaining({ type: 'creative.created', ids: [id] }))
    await eventually(heard).toEqual(before)

    await kill()
    await eventually(() => page.evaluate(() => window.retries)).toBeGreaterThan(0)
    await addTask(owner, 'While it was down')
    await start(new URL(url).port)
    await addTask(owner, 'Since')
    await eventually(heard).toEqual(await logOf(owner, after))

    await owner.call('token_revoke', { id: 1 })
    expect(await page.evaluate(() => window.ended)).toBe('unauthenticated')
  })

  it('that is not listed writes nothing, and is told the likely cause', async () => {
    const { page } = await hostPage()
    const workspace = await testWorkspace()
    const url = await serve(createHttpHandler({ workspace, allowedOrigins: ['http://localhost'] }))

    const message = await page.evaluate(
      (options) =>
        pleach
          .createClient(options)
          .call('creative_create_service', { description: 'Ship' })
          .catch((error) => error.message),
      { url, token: await tokenFor(workspace) },
    )
    expect(message).toContain("does not allow this page's origin")
    expect((await workspace.call('creative_children')).creatives).toEqual([])
  })

  it("uses the host's cookie, and its EventSource goes on where a stream ended", async () => {
    const { page, origin, heard } = await hostPage()
    const workspace = await testWorkspace()
    await workspace.call('actor_add', { name: 'ana', kind: 'person' })
    const handlerUntil = ({ signal }) =>
      createHttpHandler({
        authenticate: ({ headers }) => ({ workspace, actor: headers.get('Cookie')?.slice(5) }),
        allowedOrigins: [origin],
        allowCookies: true,
        closing: signal,
      })
    const [first, second] = [new AbortController(), new AbortController()]
    let handler = handlerUntil(first)
    const url = await serve((request) => handler(request))
    onTestFinished(() => second.abort())

    const after = (await workspace.call('event_list')).next_after
    const name = await page.evaluate(
      async ([server, seq]) => {
        window.heard = []
        const source = new EventSource(`${server}/events?after=${seq}`, { withCredentials: true })
        source.addEventListener('message', ({ data }) => window.heard.push(JSON.parse(data)))
        const { call } = pleach.createClient({ url: server, credentials: 'include' })
        return (await call('whoami')).actor.name
      },
      [url, after],
    )
    expect(name).toBe('ana')
    await addTask(workspace, 'First')
    await eventually(heard).toEqual(await logOf(workspace, after))

    handler = handlerUntil(second)
    first.abort()
    await addTask(workspace, 'Second')
    await eventually(heard).toEqual(await logOf(workspace, after))
  })
})
