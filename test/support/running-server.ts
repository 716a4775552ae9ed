import { clientOf, tokenFor } from './server.js'
import { addTask, sandbox } from './program.js'
import { startServer } from './start-server.js'
import { tempFolder } from './workspace.js'

/** A store with a topic and the owner's token, on which any number of servers can be started. */
export async function servedStore(url?: string) {
  const box = sandbox()
  const store = url ?? box.store
  const owner = await box.library(store)
  const creative_id = await addTask(owner)
  const topic_id = (await owner.call('topic_create', { creative_id, name: 'Plan' })).id
  const token = await tokenFor(owner)

  async function start() {
    const folder = tempFolder()
    const variables = { XDG_STATE_HOME: tempFolder(), PLEACH_STORE: store }
    const { ready, ...server } = await startServer(['serve', '--port', '0'], folder, variables)
    const client = clientOf(ready.url)
    const env = { PLEACH_URL: ready.url, PLEACH_TOKEN: token }
    return { ...client, ...server, call: client.callerWith(token), folder, env }
  }
  return { box, owner, creative_id, topic_id, token, start }
}
