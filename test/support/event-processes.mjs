// One of the processes around a log of events.
//   node event-processes.mjs write URL NAME ROOT ROUNDS
//   node event-processes.mjs read URL FILE    appends what each event names, and goes on from the last line
import { appendFileSync, readFileSync, truncateSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { openWorkspace } from '../../dist/composition/index.js'

const [role, store, ...args] = process.argv.slice(2)
const workspace = await openWorkspace({ store })

async function write(name, root, rounds) {
  const own = workspace.as(name)
  const create = (caller, description, parent_id) =>
    caller.call('creative_create_service', { description, parent_id })
  const { id: project } = await create(own, name, Number(root))

  for (let round = 0; round < Number(rounds); round++) {
    const text = `${name} ${round}`
    const { id } = await create(own, text, project)
    const post = await own.call('message_post', { topic_id: id, content: text })
    if (round % 2 === 0) await own.call('creative_update_service', { id, progress: 1 })
    if (round % 3 === 0) await own.call('message_edit', { id: post.id, content: `${text}, edited` })
    if (round % 4 === 0) await own.call('message_delete', { id: post.id })
    // Its events get their ids now, and commit after those that the others write meanwhile.
    await own.transaction(async (together) => {
      await together.call('message_post', { topic_id: id, content: `${text}, late` })
      await sleep(30)
    })
  }
  await workspace.close()
}

const READERS = {
  async creative(id) {
    const { title, progress } = await workspace.call('creative_detail', { id })
    return { title, progress }
  },
  async message(id) {
    try {
      return { content: (await workspace.call('message_show', { id })).content }
    } catch (error) {
      if (error.code !== 'not_found') throw error
      return null
    }
  },
}

async function read(file) {
  // A kill can cut the last line short.
  const whole = readFileSync(file, 'utf8').replace(/[^\n]+$/, '')
  truncateSync(file, Buffer.byteLength(whole))
  const after = whole ? JSON.parse(whole.trimEnd().split('\n').at(-1)).seq : 0

  for await (const { seq, type, ids } of workspace.events({ after })) {
    const [subject] = type.split('.')
    const things = {}
    for (const id of subject in READERS ? ids : [])
      things[`${subject} ${id}`] = await READERS[subject](id)
    appendFileSync(file, `${JSON.stringify({ seq, type, ids, things })}\n`)
    process.send(seq)
  }
}

process.on('disconnect', () => process.exit())
await { write, read }[role](...args)
process.exit()
