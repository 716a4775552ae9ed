import type { LoggedIn, LoginRequest, Opened, Target } from '../adapters/frontends/cli/host.js'
import { callRemote, post, type Remote, serverUrl } from '../adapters/frontends/remote/client.js'
import {
  prepareProfiles,
  requireProfile,
  saveProfile,
} from '../adapters/frontends/remote/profiles.js'
import { foldText, idOf, isRecord } from '../domain/core/index.js'
import { type Caller, COMMANDS, typedCall } from '../domain/workspace/index.js'
import { PleachError } from '../ports/index.js'

export function remoteOf({ server }: Target): Remote | undefined {
  if (!server) return undefined
  return 'profile' in server
    ? requireProfile(server.profile)
    : { url: serverUrl(server.url), token: server.token.trim() }
}

/** The same commands, through a server. The token says who acts, so `as` can only agree with it. */
export function openRemote(remote: Remote, as?: string): Opened & Caller {
  const taskId = idOf(process.env.PLEACH_TASK)
  const direct = typedCall<never>((name, args, options) =>
    callRemote(remote, name, args, { taskId, ...options }),
  )
  let isChecked = as === undefined

  const onServer = (what: string) => () =>
    Promise.reject(
      new PleachError(
        'forbidden',
        `${what} works on the store itself, and not through the door. Run it where the server runs.`,
      ),
    )
  return {
    commands: COMMANDS,
    call: typedCall<never>(async (name, args, options) => {
      if (!isChecked) refuseOther((await direct('whoami')).actor, as ?? '')
      isChecked = true
      return direct(name, args, options)
    }),
    backup: onServer('backup'),
    restore: onServer('restore'),
    close: async () => undefined,
  }
}

export async function login({ url, token, profile, setup }: LoginRequest): Promise<LoggedIn> {
  const given = { url: serverUrl(url), token }
  // A setup token works once, so a profile file that cannot be kept has to show before it is spent.
  if (setup) prepareProfiles()
  const account = setup && (await post(given, '/setup', setup))
  const remote = isRecord(account) ? { ...given, token: String(account.token) } : given

  const { actor, scope, environment } = await openRemote(remote).call('whoami')
  // Some servers answer every path with 200.
  if (!isRecord(actor))
    throw new PleachError(
      'unavailable',
      `${remote.url} did not answer as a pleach server does. Check the URL.`,
    )
  return {
    success: true,
    url: remote.url,
    actor: actor.name,
    scope,
    environment,
    profile,
    path: saveProfile(profile, remote),
  }
}

function refuseOther(
  { id, name, email }: { id: number; name: string; email: string | null },
  as: string,
): void {
  if ([String(id), name, email ?? name].map(foldText).includes(foldText(as))) return
  throw new PleachError(
    'forbidden',
    `Through the door the token says who acts, and this one is ${name}'s. Leave --as out, or use another token.`,
  )
}
