// An agent's shell may run `pleach review` unasked, so one flag would let it approve its own work.
// This stops that mistake. It is no barrier: the program can open the store itself.

import type { Target } from '../adapters/frontends/cli/host.js'
import { placeOf } from '../adapters/stores/location/store-url.js'
import { foldText, quoted } from '../domain/core/index.js'
import { PleachError } from '../ports/index.js'
import { storeOf } from './program-workspace.js'
import { remoteOf } from './remote-workspace.js'

type Variables = Readonly<Record<string, string>>

/** Holds the name to the workspace, so that a project's tests may be anyone in stores of their own. */
export function withOwnName(env: Variables): Variables {
  const { PLEACH_AS, PLEACH_URL, PLEACH_STORE = '' } = env
  return { ...env, PLEACH_ONLY_AS: `${PLEACH_AS}\n${PLEACH_URL || addressOf(PLEACH_STORE)}` }
}

export function requireOwnName(target: Target): void {
  const [name, address] = process.env.PLEACH_ONLY_AS?.split('\n') ?? []
  if (!name || foldText(target.as ?? '') === foldText(name)) return
  if (address !== (remoteOf(target)?.url ?? addressOf(storeOf(target)))) return
  throw new PleachError(
    'forbidden',
    `In this attempt you are ${quoted(name)}, and may act as nobody else. Leave --as out, and PLEACH_AS as it was. To have a person decide, use pleach ask.`,
  )
}

function addressOf(store: string): string {
  const { path, url } = placeOf(store)
  return path ?? url
}
