import { type ActorRef, callerRef, OWNER_ID } from '../../../domain/access/index.js'
import { type CallOptions, idOf } from '../../../domain/core/index.js'
import type { Caller, Workspace } from '../../../domain/workspace/index.js'
import { PleachError } from '../../../ports/index.js'
import { browserToken } from './browser-token.js'
import { anyOf } from '../kit/signals.js'

/**
 * The workspace that a request is for, whether or not anyone is logged in. With no actor, the request
 * reaches only what a secret URL opens: that workspace's webhooks and images.
 */
export interface Tenant {
  readonly workspace: Pick<Workspace, 'as'>
  /** An id, email or name, or `{ external_id }`. */
  readonly actor?: ActorRef | null
  readonly readOnly?: boolean
}

/** Who a request is from, and in which workspace. */
export interface Visitor extends Tenant {
  /** An id, email or name, or `{ external_id }`. */
  readonly actor: ActorRef
}

/** With nobody, the request is refused as `unauthenticated`. */
export type Authenticate<Found extends Tenant = Visitor> = (
  request: Request,
) => Promise<Found | undefined | null> | Found | undefined | null

export function bearerToken(request: Request): string | undefined {
  return /^Bearer +(\S+)$/i.exec(request.headers.get('Authorization')?.trim() ?? '')?.[1]
}

/** All that `byToken` goes by. */
export function tokenOf(request: Request): { token: string; browser: boolean } | undefined {
  const bearer = bearerToken(request)
  const token = bearer ?? browserToken(request)
  return token === undefined ? undefined : { token, browser: bearer === undefined }
}

/** By the workspace's own tokens, which are looked up for each request, so revoking holds at once. */
export function byToken(workspace: Pick<Workspace, 'as'>): Authenticate {
  return async (request) => {
    const sent = tokenOf(request)
    if (!sent) return undefined
    const { actor_id, read_only } = await workspace.as(OWNER_ID).call('token_check', sent)
    return { workspace, actor: actor_id, readOnly: read_only }
  }
}

export function nobody(): PleachError {
  return new PleachError(
    'unauthenticated',
    'This needs a token or a login. Send a token as "Authorization: Bearer TOKEN".',
  )
}

/** The call options that a client sets. Each can only narrow what it may do. */
function termsOf(headers: Headers): CallOptions {
  return {
    taskId: idOf(headers.get('Pleach-Task')),
    maxChars: idOf(headers.get('Pleach-Max-Chars')),
    maxBytes: idOf(headers.get('Pleach-Max-Bytes')),
    asTool: headers.has('Pleach-As-Tool'),
    readOnly: headers.has('Pleach-Read-Only'),
  }
}

/** Within a workspace, equal for those to whom `callerOf` gives the same answers. */
export function viewerKey(
  { actor, readOnly = false }: Visitor,
  { headers }: Request,
  assetsUrl: string,
): string {
  return JSON.stringify([callerRef(actor), readOnly, termsOf(headers), assetsUrl])
}

interface Serving extends Pick<CallOptions, 'isSignedIn' | 'assetsUrl'> {
  readonly closing?: AbortSignal
}

/** The visitor's workspace, in which no option of a call can lift the server's restrictions. */
export function callerOf(
  { workspace, actor, readOnly }: Visitor,
  request: Pick<Request, 'headers' | 'signal'>,
  { closing, isSignedIn, assetsUrl }: Serving = {},
): Caller {
  const view = workspace.as(actor)
  const terms = termsOf(request.headers)
  return {
    commands: view.commands,
    async call(name: string, args, options) {
      const { signal, end } = anyOf([request.signal, options?.signal])
      // A server that is closing still finishes the calls that it has taken.
      const waits = anyOf([closing, options?.waitSignal])
      try {
        return await view.call(name, args, {
          ...terms,
          ...options,
          remote: true,
          readOnly: readOnly || terms.readOnly || options?.readOnly,
          signal,
          waitSignal: waits.signal,
          isSignedIn,
          assetsUrl,
        })
      } finally {
        end()
        waits.end()
      }
    },
  }
}
