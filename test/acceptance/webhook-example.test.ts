import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { fileURLToPath } from 'node:url'
import { expect, onTestFinished, test } from 'vitest'
import { addTask, sandbox } from '../support/program.js'
import { mockService } from '../support/scripts.js'
import { programServer } from '../support/server.js'

const EXAMPLE = fileURLToPath(new URL('../../examples/webhook/post-waiting.mjs', import.meta.url))

test('the webhook example posts each thing that waits once, as text, and again after a failure', async () => {
  const box = sandbox()
  const owner = await box.library()
  await owner.call('actor_add', { name: 'bot', kind: 'agent', access: 'write' })
  const ask = async (text) =>
    owner.as('bot').call('question_ask', { id: await addTask(owner, 'Task'), text })
  await ask('First? <!channel> `@here`')

  const { url } = await programServer(box.store)
  const hook = await mockService((_, response) => {
    response.statusCode = hook.requests.length === 1 ? 503 : 200
    response.end()
  })
  const { token, id } = await owner.call('token_create', { for: 'owner', scope: 'read' })
  const env = { PLEACH_URL: url, PLEACH_TOKEN: token, WEBHOOK_URL: hook.url, EVERY_SECONDS: '0.05' }
  const child = spawn(process.execPath, [EXAMPLE], { env, stdio: 'ignore' })
  const ended = once(child, 'close')
  onTestFinished(() => void child.kill())

  const texts = () => hook.requests.map(({ body }) => JSON.parse(body).text)
  await expect.poll(texts).toHaveLength(2)
  expect(texts()[1]).toBe(texts()[0])
  expect(texts()[1]).toMatch(/^1 waiting.*\n• `[^`<]*First\? &lt;!channel&gt; '@here'`$/)

  await ask('Second?')
  await expect.poll(texts).toHaveLength(3)
  expect(texts()[2]).toMatch(/^2 waiting.*\n.*Second\?`$/)

  await owner.call('token_revoke', { id })
  expect([(await ended)[0], texts().length]).toEqual([1, 3])
})
