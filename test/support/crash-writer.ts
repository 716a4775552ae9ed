// A process that opens a store, writes and closes it, over and over: STORE ROOT_ID NAME [ROUNDS].
// It prints each phase as it begins, and each write once the store has acknowledged it.
import { writeSync } from 'node:fs'
import { openWorkspace } from '../../src/composition/index.js'

const [store, root, name, rounds = Infinity] = process.argv.slice(2)
const say = (line) => writeSync(1, `${line}\n`)

for (let round = 0; round < Number(rounds); round++) {
  say('opening')
  const workspace = await openWorkspace({ store })

  for (let turn = 0; turn < 3; turn++) {
    const key = `${name}.${round}.${turn}`
    say('writing')
    await workspace.call('creative_batch_service', {
      operations: [
        { action: 'create', description: `${key} top`, parent_id: Number(root), ref: 'top' },
        { action: 'create', description: `${key} left`, parent_id: '$top', progress: 1 },
        { action: 'create', description: `${key} right`, parent_id: '$top' },
      ],
    })
    say(`batch ${key}`)

    // The first is too long for one row.
    const content = `${key} ${'word '.repeat(turn === 0 ? 1000 : 5)}end`
    await workspace.call('topic_message_create', { topic_id: Number(root), content })
    say(`message ${key}`)
  }

  say('closing')
  await workspace.close()
}
