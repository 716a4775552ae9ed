// One of many processes on a store: node postgres-writer.mjs URL NAME. It answers its parent's orders.
import { openWorkspace } from '../../dist/composition/index.js'

const [store, name] = process.argv.slice(2)
let workspace
let count = 0
const outcome = { tasks: [], posts: [], refusals: [] }

async function attempt(kept, text, command, args) {
  try {
    await workspace.call(command, args)
    kept.push(text)
    return true
  } catch (error) {
    outcome.refusals.push({ code: error.code, message: error.message })
    await new Promise((resolve) => setTimeout(resolve, 50))
    return false
  }
}

async function round(root) {
  const text = `${name} ${count++}`
  const task = { parent_id: root, description: text }
  const isAdded = await attempt(outcome.tasks, text, 'creative_create_service', task)
  const post = { topic_id: root, content: text }
  return (await attempt(outcome.posts, text, 'topic_message_create', post)) && isAdded
}

const orders = {
  async open() {
    workspace = await openWorkspace({ store })
  },
  async write({ root, rounds }) {
    for (let at = 0; at < rounds; at++) await round(root)
  },
  async writeUntilRefused({ root }) {
    while (await round(root));
  },
  async writeUntilRecovered({ root }) {
    while (!(await round(root)));
  },
}

process.on('message', async ({ order, ...args }) => {
  await orders[order](args)
  process.send(outcome)
})
process.on('disconnect', () => process.exit())
process.send(outcome)
