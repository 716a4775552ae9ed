import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { dirname, join, relative } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { testWorkspace } from './workspace.js'

export const SECRET = 'sk-hedge/42+"x"&y'

export const script = (name, body) => ({
  path: `scripts/${name}.ts`,
  content: `export default async (input, ctx) => {\n${body}\n}`,
})
export const jsonFile = (path, value) => ({
  path: `${path}.json`,
  content: JSON.stringify(value, undefined, 2),
})

export const ECHO = script('echo', "await ctx.log('in')\nreturn input")

export function filesOf(folder) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .map((path) => ({ path: relative(folder, path), content: readFileSync(path, 'utf8') }))
}

export function save(folder, files, encode = (text) => text) {
  for (const { path, content } of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), encode(content))
  }
}

/** A service on loopback, which records its requests. */
export async function mockService(answer = (_request, response) => response.end('{"fine":true}')) {
  const requests = []
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString()
    requests.push({
      method: request.method,
      url: request.url,
      authorization: request.headers.authorization,
      body,
    })
    answer(request, response)
  })
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve))
  onTestFinished(() => server.close().closeAllConnections())
  return { requests, url: `http://127.0.0.1:${server.address().port}` }
}

export function shop(service, more = {}) {
  const headers = { Authorization: 'Bearer {credential}' }
  return jsonFile('connections/shop', {
    base_url: `${service.url}/api`,
    headers,
    credential: '',
    ...more,
  })
}

/** A workspace with the agent `bot`, and a way to apply and run one script. */
export async function scriptWorkspace(options = {}) {
  const owner = await testWorkspace({ secretKey: 'a key for tests', ...options })
  await owner.call('actor_add', { name: 'bot', kind: 'agent' })
  const run = async (body, { author = owner, starter = owner, ...args } = {}) => {
    await author.call('apply', { files: [script('job', body)] })
    return starter.call('run', { script: 'job', wait: '40s', ...args })
  }
  return { owner, bot: owner.as('bot'), run }
}

/** The run, once it has the status. */
export async function whenRun(workspace, run, status) {
  const look = () => workspace.call('history', { run }).catch(() => ({}))
  await expect
    .poll(async () => (await look()).status, { timeout: 60_000, interval: 25 })
    .toBe(status)
  return look()
}
