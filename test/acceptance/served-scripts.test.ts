import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { openWorkspace } from '../../src/composition/index.js'
import { programServer, tokenFor } from '../support/server.js'
import { backupOf } from '../support/full-workspace.js'
import {
  jsonFile,
  mockService,
  script,
  scriptWorkspace,
  SECRET,
  shop,
  whenRun,
} from '../support/scripts.js'
import { tempFolder } from '../support/workspace.js'

const HEX = Buffer.from(SECRET).toString('hex')
const ANY_FORM = new RegExp(`hedge|${HEX}`, 'i')

async function opened(options = {}) {
  const store = join(tempFolder(), 'store.db')
  const owner = await openWorkspace({ store, ...options })
  onTestFinished(() => owner.close())
  return { store, owner }
}

/** A real server, and a way to call it as the owner. */
async function served() {
  const { store, owner } = await opened()
  const token = await tokenFor(owner)
  const server = await programServer(store)
  const call = async (name, args) => (await server.api(name, token, args)).body
  return { server, call }
}

test("an echoed credential is in no answer and in no line of the server's log", async () => {
  const { server, call } = await served()
  const service = await mockService((request, response) => {
    response.statusCode = 500
    response.end(`echo ${request.headers.authorization} ${HEX} ${HEX.toUpperCase()} end`)
  })
  const body = `const answer = await ctx.http('shop', '/')
await ctx.log(answer)
throw new Error(JSON.stringify(answer))`
  await call('apply', { files: [shop(service), script('job', body)] })
  await call('credential_set', { connection: 'shop', value: SECRET })

  const answers = [
    await call('probe', { connection: 'shop', path: '/' }),
    await call('run', { script: 'job', wait: '30s' }),
    await call('history', { run: '1' }),
    await call('inspect', { run: '1', step: '1' }),
  ]
  expect(answers[2].status).toBe('failed')
  expect(service.requests.map((one) => one.authorization)).toEqual([
    `Bearer ${SECRET}`,
    `Bearer ${SECRET}`,
  ])
  for (const text of answers.map((answer) => JSON.stringify(answer))) {
    expect(text).toMatch(/echo Bearer (.+?) \1 \1 end/)
    expect(text).not.toMatch(ANY_FORM)
  }
  const { log } = await server.stop()
  for (const name of ['credential_set', 'probe', 'run']) expect(log).toContain(`/api/${name}`)
  expect(log).not.toMatch(ANY_FORM)
})

test('a restored backup can use its credential with the same key, and with no other', async () => {
  const { owner } = await scriptWorkspace({ secretKey: 'the first key' })
  const service = await mockService()
  await owner.call('apply', { files: [shop(service)] })
  await owner.call('credential_set', { connection: 'shop', value: SECRET })
  const backup = await backupOf(owner)
  expect(backup).not.toMatch(ANY_FORM)

  const probeWith = async (secretKey) => {
    const { owner: copy } = await opened({ secretKey })
    await copy.restore(() => [backup])
    return copy.call('probe', { connection: 'shop', path: '/' })
  }
  await expect(probeWith('another key')).rejects.toThrow(/credential/)
  expect((await probeWith('the first key')).status).toBe(200)
  expect(service.requests).toMatchObject([{ authorization: `Bearer ${SECRET}` }])
})

test('a server keeps answering while a script starts itself, until a run fails', async () => {
  const { server, call } = await served()
  const again = script(
    'again',
    "await ctx.call('topic_message_create', { topic_id: input.topic_id, content: 'again' })",
  )
  await call('apply', {
    files: [again, jsonFile('triggers/loop', { on: 'message', script: 'again' })],
  })
  await call('topic_message_create', { topic_id: 1, content: 'go' })

  expect((await server.get('/healthz')).status).toBe(200)
  expect((await whenRun({ call }, '21', 'failed')).error).toContain('starts itself')
  expect((await call('history', {})).runs).toHaveLength(21)
})
