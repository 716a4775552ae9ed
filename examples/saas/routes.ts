import { Hono } from 'hono'
import { bodyLimit } from 'hono/body-limit'
import type { Pool } from 'pg'
import { PleachError } from 'pleach'
import { createHttpHandler } from 'pleach/http'
import * as z from 'zod'
import { search } from './search.js'
import { sessionOf, startSession } from './sessions.js'
import type { Tenant } from './tenants.js'
import { checkPassword } from './users.js'

/** Postgres takes no NUL in a text. */
const text = z.string().regex(/^[^\0]+$/)
const credentials = z.object({ email: text, password: text })

/** The service's login and search, with pleach's API and MCP under /pleach. */
export function routes(pool: Pool, tenants: readonly Tenant[], closing: AbortSignal): Hono {
  // Only the session chooses the tenant, so no request can name another.
  async function authenticate(request: Request) {
    const session = await sessionOf(pool, request)
    const tenant = tenants.find(({ name }) => name === session?.tenant)
    return session && tenant && { ...tenant, actor: { external_id: String(session.user_id) } }
  }

  const app = new Hono()
  const pleach = createHttpHandler({
    basePath: '/pleach',
    authenticate,
    closing,
    onFault: console.error,
  })
  app.all('/pleach/*', (c) => pleach(c.req.raw))

  app.post('/login', bodyLimit({ maxSize: 4096 }), async (c) => {
    const { data } = credentials.safeParse(await c.req.json().catch(() => undefined))
    if (!data) return c.json({ error: 'Send { email, password } as JSON.' }, 400)

    const userId = await checkPassword(pool, data)
    if (userId === undefined) return c.json({ error: 'Wrong email or password.' }, 401)
    return c.json({ token: await startSession(pool, userId) })
  })

  app.get('/search', async (c) => {
    const user = await authenticate(c.req.raw)
    if (!user) return c.json({ error: 'Log in first.' }, 401)

    const { data: query } = text.safeParse(c.req.query('q'))
    if (!query) return c.json({ error: 'Give the words to find as q.' }, 400)
    return c.json(await search(pool, user.name, user.workspace.as(user.actor), query))
  })

  app.onError((error, c) => {
    // A session outlasts the deactivation of its actor.
    if (error instanceof PleachError && error.code === 'unauthenticated')
      return c.json({ error: error.message }, 401)
    console.error(error)
    return c.json({ error: 'Something went wrong. Try again.' }, 500)
  })
  return app
}
