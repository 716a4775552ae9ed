import { OWNER_ID } from '../../../domain/access/index.js'
import { isRecord } from '../../../domain/core/index.js'
import type { Workspace } from '../../../domain/workspace/index.js'
import { PleachError } from '../../../ports/index.js'
import { readJson } from './body.js'
import { browserToken, cookieHeader, halvesOf } from './browser-token.js'
import { mountOf } from './mount.js'
import { answerResponse } from './responses.js'
import { bearerToken } from './visitors.js'

/** The body is read before the caller is authenticated. */
const SMALL_BODY = { max: 4096, of: 'bytes in a request to set up or sign in' }

type Route = (request: Request) => Promise<Response>

/** The routes by which someone who has no token yet gets one, or gives it back. */
export function signInRoutes(
  workspace: Pick<Workspace, 'as'>,
  basePath: string,
): Record<string, Route> {
  const handler = () => workspace.as(OWNER_ID)
  const endSignIn = async (request: Request): Promise<void> => {
    const token = browserToken(request)
    if (token !== undefined) await handler().call('sign_out', { token })
  }
  const withCookie = (request: Request, answer: unknown, cookie: string): Response => {
    const response = answerResponse(answer)
    response.headers.set('Set-Cookie', cookieHeader(request, mountOf(request, basePath), cookie))
    return response
  }

  return {
    async '/setup'(request) {
      const body = (await readJson(request, SMALL_BODY)) ?? {}
      if (!isRecord(body))
        throw new PleachError(
          'invalid',
          'A setup request is a JSON object, such as {"name": "ana"}.',
        )
      return answerResponse(
        await handler().call('setup_finish', { ...body, token: bearerToken(request) ?? '' }),
      )
    },

    '/sign-in/link': async (request) =>
      answerResponse(await handler().call('sign_in_link', { token: bearerToken(request) ?? '' })),

    async '/sign-in'(request) {
      const { token } = await handler().call('sign_in', { secret: bearerToken(request) ?? '' })
      await endSignIn(request)
      const { cookie, key } = halvesOf(token)
      return withCookie(request, { key }, cookie)
    },

    async '/sign-out'(request) {
      if (browserToken(request) === undefined) return answerResponse({ success: true })
      await endSignIn(request)
      return withCookie(request, { success: true }, '')
    },
  }
}
