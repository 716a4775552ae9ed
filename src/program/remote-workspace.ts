import type { LoggedIn, LoginRequest, Target } from '../adapters/frontends/cli/host.js'
import { post } from '../adapters/frontends/kit/wire/requests.js'
import {
  prepareProfiles,
  requireProfile,
  saveProfile,
} from '../adapters/frontends/remote/profiles.js'
import { type Remote, serverOf, serverUrl } from '../adapters/frontends/remote/server.js'
import { openRemote } from '../adapters/frontends/remote/workspace.js'
import { isRecord } from '../domain/core/index.js'
import { PleachError } from '../ports/index.js'

export function remoteOf({ server }: Target): Remote | undefined {
  if (!server) return undefined
  return 'profile' in server
    ? requireProfile(server.profile)
    : { url: serverUrl(server.url), token: server.token.trim() }
}

export async function login({ url, token, profile, setup }: LoginRequest): Promise<LoggedIn> {
  const given = { url: serverUrl(url), token }
  // A setup token works once, so a profile file that cannot be kept has to show before it is spent.
  if (setup) prepareProfiles()
  const account = setup && (await post(serverOf(given), '/setup', setup))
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
