// The other process of the writers' rows: it runs the batches that it is sent, and reports each.
import { on } from 'node:events'
import { type Caller, openWorkspace } from '../src/composition/index.js'

const workspace = await openWorkspace({ store: process.argv[2] ?? '' })
const caller: Caller = workspace
const command: string = 'creative_batch_service'
process.send?.('started')

for await (const [operations] of on(process, 'message', { close: ['disconnect'] })) {
  await caller.call(command, { operations })
  process.send?.('done')
}
await workspace.close()
