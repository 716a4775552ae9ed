// A coordinator fans a plan out to three workers and gathers their replies. No model, no key:
//   node examples/fan-out/run.mjs
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { openWorkspace } from 'pleach'

const fileAt = (path) => fileURLToPath(new URL(path, import.meta.url))
const AGENTS = {
  coordinator: 'coordinator.mjs',
  'worker-1': 'worker.mjs',
  'worker-2': 'worker.mjs',
  'worker-3': 'worker.mjs',
}

const folder = mkdtempSync(join(tmpdir(), 'fan-out-'))
const store = join(folder, 'pleach.db')
const workspace = await openWorkspace({ store })

const { id: plan } = await workspace.call('creative_create_service', { description: 'Release' })
for (const description of ['Write the notes', 'Run the tests', 'Build the package'])
  await workspace.call('creative_create_service', { description, parent_id: plan })
for (const name of Object.keys(AGENTS))
  await workspace.call('actor_add', { name, kind: 'agent', trusted: true })

// Each is `pleach work --as NAME -- node PROGRAM`.
const workers = Object.entries(AGENTS).map(([name, program]) => {
  const work = ['work', '--store', store, '--as', name, '--', process.execPath, fileAt(program)]
  const child = spawn(process.execPath, [fileAt('../../dist/program/pleach.js'), ...work], {
    stdio: 'ignore',
  })
  return { child, ended: once(child, 'exit') }
})

try {
  const content = `@coordinator Get Creative ${plan} done.`
  const { id } = await workspace.call('topic_message_create', { topic_id: plan, content })
  const read = { include_system: true }
  await workspace.call('topic_wait', { ...read, topic_id: plan, after_id: id, wait: 50 })
  console.log(await workspace.call('topic_messages', { ...read, topic_ids: plan }))
} finally {
  for (const { child } of workers) child.kill()
  await Promise.all(workers.map(({ ended }) => ended))
  await workspace.close()
  rmSync(folder, { recursive: true })
}
