import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { resolve } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { openWorkspace } from '../../src/composition/index.js'
import { addTask, messageTexts, PROGRAM, sandbox } from '../support/program.js'
import { fakeClock, refusalOf } from '../support/workspace.js'

const eventually = (check) => vi.waitFor(check, { timeout: 100_000, interval: 50 })

/** The program, running until the test ends. */
function keepRunning({ store }, ...args) {
  const line = [PROGRAM, '--store', store, ...args.map(String)]
  const child = spawn(process.execPath, line, { env: {} })
  const ended = once(child, 'close')
  onTestFinished(async () => {
    child.kill()
    await ended
  })
  let output = ''
  child.stdout.setEncoding('utf8').on('data', (text) => (output += text))
  return () => output
}

test('three processes fire each tick of a cron job once', async () => {
  const box = sandbox()
  const owner = await box.library()
  const topic_id = await addTask(owner)
  const names = ['one', 'two', 'three']
  for (const name of names) {
    await owner.call('actor_add', { name, kind: 'agent' })
    keepRunning(box, 'work', '--as', name, '--', '/bin/echo', 'Here')
  }
  await owner.call('message_post', { topic_id, content: '@one @two @three' })
  await eventually(async () => expect(await messageTexts(owner, topic_id)).toHaveLength(4))

  await owner.call('cron_create', { topic_id, schedule: '* * * * * *', content: 'Tick' })
  const seconds = await eventually(async () => {
    const page = await owner.call('topic_messages', { topic_ids: topic_id, format: 'json' })
    const ticks = page.topics[0].messages.filter(({ content }) => content === 'Tick')
    expect(ticks.length).toBeGreaterThan(3)
    return ticks.map(({ created_at }) => created_at.slice(0, 19))
  })
  expect(seconds).toEqual([...new Set(seconds)])
})

test('a job that was due while nothing ran fires once, and a worker answers it', async () => {
  const box = sandbox()
  const past = await openWorkspace({ store: box.store, clock: fakeClock(Date.parse('2020-06-01')) })
  const topic_id = await addTask(past)
  await past.call('actor_add', { name: 'bot', kind: 'agent' })
  await past.call('cron_create', { topic_id, schedule: '0 0 1 1 *', content: '@bot Report' })
  await past.close()

  await box.run('work --as bot --drain -- echo Fine')
  expect(await messageTexts(await box.library(), topic_id)).toEqual(['@bot Report', 'Fine'])
})

test('a worker runs a Drop Trigger loop to its end', async () => {
  const box = sandbox()
  const owner = await box.library()
  const parent_id = await addTask(owner, 'Bugs')
  await owner.call('actor_add', { name: 'bot', kind: 'agent' })
  await box.run(`trigger set ${parent_id} bot`)
  const id = await addTask(owner, 'A bug', { parent_id })

  const program = `if grep -q 'Round 2'; then pleach done ${id}; else echo Not yet; fi`
  await box.run(['work', '--as', 'bot', '--drain', '--', 'sh', '-c', program])
  const { topics } = await owner.call('topic_list', { creative_id: id })
  const read = { topic_ids: topics.at(-1).id, include_system: true }
  expect(await owner.call('topic_messages', read)).toContain(`2 rounds: Creative ${id} is done`)
})

test('a session topic pushes its messages to an MCP client, which answers them', async () => {
  const box = sandbox()
  const owner = await box.library()
  const creative_id = await addTask(owner)
  await owner.call('actor_add', { name: 'bot', kind: 'agent' })
  const { client, call } = await box.mcp(['--channel', '--as', 'bot'])
  const pushed = []
  client.fallbackNotificationHandler = async (notification) => void pushed.push(notification)
  expect(client.getServerCapabilities().experimental).toHaveProperty(['claude/channel'])

  const { inbox_id } = await owner.call('whoami')
  const topic_id = await eventually(async () => {
    const { topics } = await owner.call('topic_list', { creative_id: inbox_id })
    return topics.find((topic) => topic.agent_locked).id
  })
  for (const [index, content] of ['Hello', 'Again'].entries()) {
    await owner.call('message_post', { topic_id, content })
    await eventually(() => expect(pushed.length).toBeGreaterThan(index))
    await call('task_finish', { task_id: (await call('task_next')).task_id, reply: 'Yes' })
  }

  const meta = { topic_id: String(topic_id), author: 'owner' }
  expect(pushed).toMatchObject([
    { method: 'notifications/claude/channel', params: { content: 'Hello', meta } },
    { params: { content: 'Again' } },
  ])
  expect(await messageTexts(owner, topic_id)).toEqual(['Hello', 'Yes', 'Again', 'Yes'])

  const move = () => owner.call('topic_move', { topic_id, creative_id })
  expect((await refusalOf(move())).message).toMatch(/live agent session/)
  await client.close()
  expect(await eventually(move)).toMatchObject({ creative_id })
})

test('read --follow shows each new message once, whole and in order', async () => {
  const box = sandbox()
  const owner = await box.library()
  const topic_id = await addTask(owner)
  const post = (content) => owner.call('message_post', { topic_id, content })
  await post('Old')
  const asText = keepRunning(box, 'read', topic_id, '--follow')
  const asJson = keepRunning(box, 'read', topic_id, '--follow', '--json')
  await eventually(() => expect([asText(), asJson()].join()).toMatch(/Old[^]*Old/))

  const contents = [
    ...Array.from({ length: 25 }, (_, at) => `New ${at}`),
    '"'.repeat(99_990),
    'End',
  ]
  for (const content of contents) await post(content)
  await eventually(() => expect([asText(), asJson()].join()).toMatch(/End[^]*End/))

  const [, ...lines] = asJson().trimEnd().split('\n')
  expect(lines.map((line) => JSON.parse(line).content)).toEqual(contents)
  expect(asText().match(/Old|New \d+/g)).toEqual(['Old', ...contents.slice(0, 25)])
  expect((await box.run(`read ${topic_id} 1 --follow`)).stderr).toMatch(/one topic/)
})

test('the fan-out example gathers the replies of its three workers', async () => {
  const { stdout, stderr, code } = await sandbox().shell(
    `node '${resolve('examples/fan-out/run.mjs')}'`,
  )
  expect(code, stderr).toBe(0)
  expect(stdout).toContain('worker-1: Write the notes: done.')
  expect(stdout).toContain('worker-2: Run the tests: done.')
  expect(stdout).toContain('worker-3: Build the package: done.')
})
