import { describe, expect, test } from 'vitest'
import { handlerClient, signIn, tokenFor } from '../support/server.js'
import { fakeClock, testWorkspace } from '../support/workspace.js'

const MINUTE = 60_000

async function served(options = {}) {
  const clock = fakeClock()
  const workspace = await testWorkspace({ clock })
  const server = handlerClient({ workspace, ...options })
  return {
    clock,
    workspace,
    server,
    link: async () => (await workspace.call('sign_in_link')).secret,
    statusOf: async (headers) => (await server.api('whoami', undefined, {}, headers)).status,
  }
}

describe('signing in', () => {
  test('a link works once and for five minutes, and its sign-in for thirty days', async () => {
    const { clock, server, link, statusOf } = await served()
    const [used, late] = [await link(), await link()]
    clock.advance(5 * MINUTE - 1)
    const { browser } = await signIn(server, used)
    expect((await signIn(server, used)).status).toBe(401)
    clock.advance(1)
    expect((await signIn(server, late)).body.error).toContain('pleach open')
    expect(await statusOf(browser)).toBe(200)
    clock.advance(30 * 24 * 60 * MINUTE)
    expect(await statusOf(browser)).toBe(401)
  })

  test("a person's token signs in, and an agent's or a setup token does not", async () => {
    const { workspace, server } = await served()
    const setup = (await workspace.call('setup_begin')).token
    await workspace.call('actor_add', { name: 'ana', kind: 'person' })
    await workspace.call('actor_add', { name: 'bot', kind: 'agent' })
    const { browser } = await signIn(server, await tokenFor(workspace, 'ana'))
    expect((await server.api('whoami', undefined, {}, browser)).body.actor.name).toBe('ana')
    for (const path of ['/sign-in', '/sign-in/link']) {
      expect((await server.post(path, await tokenFor(workspace, 'bot'))).status).toBe(403)
      expect((await server.post(path, setup)).status).toBe(401)
      expect((await server.post(path)).status).toBe(401)
    }
    for (const name of ['sign_in_link', 'change_wait'])
      expect((await server.api(name, await tokenFor(workspace))).status).toBe(403)
  })

  test('the cookie is kept from scripts and other sites, and from plain http behind https', async () => {
    const { server, link } = await served({ allowedHosts: ['pleach.example'] })
    const flags = async (headers?) =>
      (await signIn(server, await link(), headers)).headers.get('Set-Cookie').split('; ')
    expect(await flags()).toEqual(expect.arrayContaining(['HttpOnly', 'SameSite=Strict', 'Path=/']))
    expect(await flags()).not.toContain('Secure')
    expect(await flags({ Origin: 'https://pleach.example' })).toContain('Secure')
  })

  test('a call needs both the cookie and the key, from a page of this server', async () => {
    const { server, link, statusOf } = await served()
    const { browser } = await signIn(server, await link())
    expect(await statusOf({ ...browser, Origin: 'http://localhost' })).toBe(200)
    for (const half of Object.keys(browser))
      expect(await statusOf({ [half]: browser[half] })).toBe(401)
    for (const Origin of ['https://other.example', 'http://localhost:81', 'null']) {
      expect(await statusOf({ ...browser, Origin })).toBe(403)
      expect((await signIn(server, await link(), { Origin })).status).toBe(403)
      expect((await server.post('/sign-out', undefined, {}, { ...browser, Origin })).status).toBe(
        403,
      )
    }
  })

  test("neither a link's secret nor a browser's token is a bearer token, or is logged", async () => {
    const log = []
    const { server, link } = await served({ log: (entry) => log.push(entry) })
    const [secret, { browser }] = [await link(), await signIn(server, await link())]
    const whole = browser.Cookie.split('=')[1] + browser['Pleach-Key']
    for (const token of [secret, whole]) {
      for (const path of ['/api/whoami', '/sign-in/link', '/setup'])
        expect((await server.post(path, token)).status).toBe(401)
      for (const path of ['/', '/sign-in/', '/api/', '/console/']) await server.get(path + token)
    }
    expect((await signIn(server, whole)).status).toBe(401)
    expect(log).toContainEqual(expect.objectContaining({ path: '/sign-in', status: 200 }))
    expect(JSON.stringify(log)).not.toContain('pleach_')
  })

  test("a sign-in has its token's scope and ends with it, also by way of a link", async () => {
    const { workspace, server, statusOf } = await served()
    const { id, token } = await workspace.call('token_create', { for: 1, scope: 'read' })
    const link = async () => (await server.post('/sign-in/link', token)).body.secret
    const signIns = [await signIn(server, token), await signIn(server, await link())]
    const unused = await link()
    for (const { browser } of signIns) {
      expect(await statusOf(browser)).toBe(200)
      const write = await server.api(
        'creative_create_service',
        undefined,
        { description: 'A' },
        browser,
      )
      expect(write.status).toBe(403)
    }

    await workspace.call('token_revoke', { id })
    for (const { browser } of signIns) expect(await statusOf(browser)).toBe(401)
    expect((await signIn(server, unused)).status).toBe(401)
    const { tokens } = await workspace.call('token_list')
    expect(tokens.map(({ status }) => status)).toEqual(['revoked', 'revoked', 'revoked'])
  })

  test("signing out, or in again, ends that browser's sign-in and no other", async () => {
    const { server, link, statusOf } = await served()
    const [first, other] = [await signIn(server, await link()), await signIn(server, await link())]
    const again = await signIn(server, await link(), first.browser)
    const out = await server.post('/sign-out', undefined, {}, again.browser)
    expect(out.headers.get('Set-Cookie')).toContain('Max-Age=0')
    const statuses = [first, again, other].map(({ browser }) => statusOf(browser))
    expect(await Promise.all(statuses)).toEqual([401, 401, 200])
  })

  test('a sign-in is not the first account', async () => {
    const { workspace, server, link } = await served()
    await signIn(server, await link())
    const { token } = await workspace.call('setup_begin')
    expect((await server.post('/setup', token, { name: 'ana' })).status).toBe(200)
  })
})

test('the list of tokens gives each a line with its holder, scope and status', async () => {
  const workspace = await testWorkspace()
  const { id, actor } = await workspace.call('token_create', { for: '1', scope: 'read' })
  const command = workspace.commands.find(({ name }) => name === 'token_list')
  expect(command.render(await workspace.call('token_list'))).toBe(`[${id}] ${actor}: read, active`)
})
