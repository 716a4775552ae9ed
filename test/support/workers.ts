import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, vi } from 'vitest'
import { addTask, sandbox } from './program.js'

/** Shell text that waits for a condition, and gives up once the test's folder is gone. */
export const until = (condition: string) =>
  `until ${condition}; do [ -d "$PWD" ] || exit 1; sleep 0.05; done`

/** Shell text that prints the labels of the messages that it is to answer. */
export const LABELS = String.raw`sed -n '/^## To answer/,$s/.*ask-\([0-9]*\).*/got-\1/p'`

export const eventually = (check) => vi.waitFor(check, { timeout: 90_000, interval: 50 })

/** An ended process that nobody has collected yet is not running. */
export const isRunning = (pid: number) =>
  /^\s*[^\sZ]/.test(spawnSync('ps', ['-o', 'stat=', '-p', String(pid)]).stdout.toString())

/** An agent named bot, topics that are pinned to it, and ways to run `pleach work` as it. */
export async function workplace(url?: string) {
  const box = sandbox()
  const store = url ?? box.store
  const owner = await box.library(store)
  await owner.call('actor_add', { name: 'bot', kind: 'agent' })
  const creative_id = await addTask(owner)
  await owner.call('creative_share', { id: creative_id, actor: 'bot', level: 'write' })
  const env = { PLEACH_STORE: store }
  const path = (name: string) => join(box.folder, name)
  const read = (name: string) => readFileSync(path(name), 'utf8').trim()
  let count = 0

  const addTopic = async () => {
    const args = { creative_id, name: `Work ${++count}`, primary_agent: 'bot' }
    return (await owner.call('topic_create', args)).id
  }
  const topic = await addTopic()
  const run = (args) => box.run(args, { env })

  return {
    owner,
    store,
    topic,
    addTopic,
    run,
    read,
    has: (name: string) => existsSync(path(name)),
    write: (name: string) => writeFileSync(path(name), ''),
    post: (content: string, topic_id = topic) =>
      owner.call('topic_message_create', { topic_id, content }),
    /** Notices among them, oldest first. */
    texts: async (topic_ids = topic) => {
      const args = { topic_ids, limit: 200, include_system: true, format: 'json' }
      const { topics } = await owner.call('topic_messages', args)
      return topics[0].messages.map((message) => message.content)
    },
    turns: async (status = 'all') => (await owner.call('task_list', { status })).tasks,

    /** Works until nothing is left, with a script as the program. */
    drain: (script: string, ...flags: string[]) =>
      run(['work', '--as', 'bot', '--drain', ...flags, '--', 'sh', '-c', script]),

    /** A worker that goes on until it gets a signal. */
    start: async (script: string, flags = '') => {
      const file = `worker-${++count}`
      const line = `echo $$ > ${file}; exec pleach work --as bot ${flags} -- sh -c "$SCRIPT"`
      let isAlive = true
      const ended = box
        .shell(line, { env: { ...env, SCRIPT: script } })
        .finally(() => (isAlive = false))
      await eventually(() => expect(read(file)).toMatch(/^\d+$/))
      const pid = Number(read(file))
      const signal = (name: string) => {
        if (isAlive) process.kill(pid, name)
      }
      onTestFinished(() => signal('SIGKILL'))
      return { ended, signal }
    },
  }
}
