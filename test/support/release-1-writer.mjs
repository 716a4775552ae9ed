// Writes through a release's library until it is refused: LIBRARY STORE. It prints each write once
// that is acknowledged, and then the refusals of three kinds of write.
import { setTimeout } from 'node:timers/promises'
import { pathToFileURL } from 'node:url'

const [library, store] = process.argv.slice(2)
const { openWorkspace } = await import(pathToFileURL(library).href)
const workspace = await openWorkspace({ store })
const create = (description) => workspace.call('creative_create_service', { description })
const sayRefused = (error) => console.log(`refused: ${error.message} ${error.cause?.message}`)

const { id } = await create('Root')
try {
  for (let count = 1; ; count++) {
    await create(`Written ${count}`)
    console.log(`Written ${count}`)
    await setTimeout(5)
  }
} catch (error) {
  sayRefused(error)
}
await workspace.call('creative_update_service', { id, description: 'Late' }).catch(sayRefused)
await workspace.call('topic_message_create', { topic_id: id, content: 'Late' }).catch(sayRefused)
await workspace.close()
