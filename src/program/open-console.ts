import type { ConsoleRequest, Target } from '../adapters/frontends/cli/host.js'
import { runningServer } from '../adapters/frontends/http/running-servers.js'
import { post } from '../adapters/frontends/kit/wire/requests.js'
import { serverOf } from '../adapters/frontends/remote/server.js'
import { openRemote } from '../adapters/frontends/remote/workspace.js'
import { showInBrowser } from '../adapters/services/system/browser.js'
import { sha256 } from '../adapters/services/system/digest.js'
import { storeIdOf } from '../adapters/stores/location/store-id.js'
import { isRecord } from '../domain/core/index.js'
import type { Workspace } from '../domain/workspace/index.js'
import { openAs, storeOf } from './program-workspace.js'
import { remoteOf } from './remote-workspace.js'
import { runServer } from './serve.js'

/** Where it has to start a server, it stays until that is stopped. */
export async function openConsole(target: Target, request: ConsoleRequest): Promise<void> {
  const show = (url: string, secret: string, started: boolean): void => {
    // After the `#`, the secret reaches no proxy and no log.
    const link = `${url}/#/sign-in/${encodeURIComponent(secret)}`
    request.onReady({ url, link, started })
    if (request.browser) showInBrowser(link)
  }

  const remote = remoteOf(target)
  if (remote) {
    await openRemote(remote, target.as).call('whoami')
    const answer = await post(serverOf(remote), '/sign-in/link', {})
    return show(remote.url, isRecord(answer) ? String(answer.secret) : '', false)
  }

  const opened = openAs(target)
  try {
    const { actor } = await (await opened.open()).call('whoami')
    const workspace: Workspace = await opened.asOwner()
    const { secret } = await workspace.call('sign_in_link', { actor: actor.id })
    const store = storeOf(target)
    const storeId = storeIdOf(store, sha256)
    const running = request.port === undefined && storeId ? await runningServer(storeId) : undefined
    if (running !== undefined) return show(running, secret, false)

    await runServer(workspace, store, {
      host: '127.0.0.1',
      ports: request.port === undefined ? [request.usualPort, 0] : [request.port],
      logsRequests: false,
      onListening: async (url) => show(url, secret, true),
    })
  } finally {
    await opened.close()
  }
}
