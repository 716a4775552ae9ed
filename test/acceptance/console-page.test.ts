import { gunzipSync } from 'node:zlib'
import { describe, expect, test } from 'vitest'
import { createHttpHandler } from '../../src/entry-points/http.js'
import { handlerClient, signIn } from '../support/server.js'
import { testWorkspace } from '../support/workspace.js'

describe('the page', () => {
  const get = (options, path, headers = {}) =>
    createHttpHandler(options)(new Request(`http://localhost${path}`, { headers }))

  test('loads only its own files, which are compressed and sent once', async () => {
    const options = { workspace: await testWorkspace() }
    const policy = (await get(options, '/')).headers.get('Content-Security-Policy')
    expect(policy).toContain("default-src 'none'; script-src 'self';")
    expect(policy).not.toContain('unsafe')

    const script = (headers?) => get(options, '/console/app.js', headers)
    const plain = await script({ 'Accept-Encoding': 'br, gzip;q=0' })
    const zipped = await script({ 'Accept-Encoding': 'gzip, br' })
    expect(zipped.headers.get('Content-Encoding')).toBe('gzip')
    expect(gunzipSync(await zipped.arrayBuffer()).toString()).toBe(await plain.text())
    const tag = plain.headers.get('ETag')
    for (const known of [tag, `"old", ${tag}`, tag.slice(2)])
      expect((await script({ 'If-None-Match': known })).status).toBe(304)
    expect((await script({ 'If-None-Match': '"old"' })).status).toBe(200)
  })

  test.each(['/pleach', '/pleach/'])(
    'lies under the base path %s, with its cookie',
    async (basePath) => {
      const workspace = await testWorkspace()
      const server = handlerClient({ workspace, basePath })
      expect((await server.get('/pleach')).headers.get('Location')).toBe('/pleach/')
      const page = await server.get('/pleach/')
      expect(page.headers.get('X-Content-Type-Options')).toBe('nosniff')
      const files = [...(await page.text()).matchAll(/(?:src|href)="(.+?)"/g)]
      expect(files).toHaveLength(3)
      for (const [, file] of files) expect((await server.get(`/pleach/${file}`)).status).toBe(200)
      expect((await server.get('/')).status).toBe(404)
      expect(
        (await get({ workspace, basePath }, '/pleach/', { Host: 'other.example' })).status,
      ).toBe(403)
      const { secret } = await workspace.call('sign_in_link')
      const { headers } = await server.post('/pleach/sign-in', secret)
      expect(headers.get('Set-Cookie')).toContain('Path=/pleach/;')
    },
  )

  test("is served unless it is turned off, and beside a host's login only if asked for", async () => {
    const workspace = await testWorkspace()
    const authenticate = () => ({ workspace, actor: 1 })
    const status = async (options) => (await get({ workspace, ...options }, '/')).status
    expect(await status({ console: false })).toBe(404)
    expect(await status({ authenticate })).toBe(404)
    expect(await status({ authenticate, console: true })).toBe(200)
    const { secret } = await workspace.call('sign_in_link')
    expect((await signIn(handlerClient({ workspace, authenticate }), secret)).status).toBe(404)
  })
})
