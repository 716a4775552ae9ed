import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { text } from 'node:stream/consumers'
import { fileURLToPath } from 'node:url'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js'
import { onTestFinished } from 'vitest'
import { openWorkspace, type Store } from '../../src/composition/index.js'
import { tempFolder } from './workspace.js'

export const PROGRAM = fileURLToPath(new URL('../../dist/program/pleach.js', import.meta.url))

type Options = {
  cwd?: string
  env?: Record<string, string>
  input?: string | Buffer
  /** Answers an MCP server's questions, as the client's person. */
  person?: (question) => unknown
}

/** An empty folder, a home of its own and the built program on the path, as after an install. */
export function sandbox(storeUrl?: string) {
  const folder = tempFolder()
  const home = tempFolder()
  symlinkSync(PROGRAM, join(home, 'pleach'))
  const store = storeUrl ?? join(folder, '.pleach', 'pleach.db')

  // A store that is no file has no key file beside it.
  const secretKey = storeUrl && 'a key for tests'
  const storeEnv = { PLEACH_STORE: storeUrl, PLEACH_SECRET_KEY: secretKey }

  // Nothing is inherited: a coding agent's variables would change who acts.
  const place = ({ cwd = folder, env }: Options) => ({
    cwd,
    env: {
      HOME: home,
      PATH: `${home}:${dirname(process.execPath)}:/usr/bin:/bin`,
      ...storeEnv,
      ...env,
    },
  })

  async function start(command: string, args: string[], options: Options) {
    const child = spawn(command, args, place(options))
    onTestFinished(() => void child.kill())
    // A program may end without reading its input.
    child.stdin.on('error', () => {}).end(options.input)
    const [stdout, stderr, [code]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'close'),
    ])
    return { stdout, stderr, code }
  }

  /** Words without spaces may come as one string. */
  const run = (args: string | unknown[], options: Options = {}) =>
    start('pleach', typeof args === 'string' ? args.split(' ') : args.map(String), options)

  /** Starts an MCP server as a client's settings describe it. */
  const serve = ({ command, args }, options: Options = {}) =>
    connect(
      new StdioClientTransport({ command, args, stderr: 'ignore', ...place(options) }),
      options.person,
    )

  return {
    folder,
    store,
    storeEnv,
    run,
    shell: (line: string, options: Options = {}) => start('sh', ['-c', line], options),

    /** The answer or refusal of a command line. */
    json: async (args: string, options: Options = {}) =>
      JSON.parse((await run(`${args} --json`, options)).stdout),

    /** The library on the program's file, which is quicker for setting things up. */
    library: async (path: string | Store = store) => {
      const workspace = await openWorkspace({ store: path, secretKey })
      onTestFinished(() => workspace.close())
      return workspace
    },

    serve,
    mcp: (flags: string[] = [], options: Options = {}) =>
      serve({ command: process.execPath, args: [PROGRAM, 'mcp', ...flags] }, options),
  }
}

/** The SDK's own client, closed after the test. */
export async function connect(transport, person?) {
  const capabilities = person ? { elicitation: {} } : {}
  const client = new Client({ name: 'test', version: '1' }, { capabilities })
  if (person) client.setRequestHandler(ElicitRequestSchema, ({ params }) => person(params))
  await client.connect(transport)
  onTestFinished(() => client.close())

  async function textOf(name: string, args: object, isError: boolean) {
    const result = await client.callTool({ name, arguments: { ...args } })
    const [block, ...others] = result.content
    if (others.length > 0 || Boolean(result.isError) !== isError) {
      throw new Error(`${name} answered ${JSON.stringify(result).slice(0, 500)}`)
    }
    return block.text
  }

  return {
    client,
    tools: async () => (await client.listTools()).tools,
    text: (name: string, args = {}) => textOf(name, args, false),
    call: async (name: string, args = {}) => JSON.parse(await textOf(name, args, false)),
    refusal: async (name: string, args = {}) => JSON.parse(await textOf(name, args, true)),
  }
}

/** The commands that some output offers for pasting. */
export function stepsIn(output: string) {
  return [...output.matchAll(/^.*?: ((?:PLEACH_AS= )?pleach .*)$/gm)].map(([, line]) => line)
}

export async function addTask(workspace, description = 'Launch', more = {}) {
  return (await workspace.call('creative_create_service', { description, ...more })).id
}

/** The texts at the top of the tree. */
export async function rootTexts(workspace) {
  const { creatives } = await workspace.call('creative_retrieval_service', { format: 'json' })
  return creatives.map((creative) => creative.description)
}

/** The texts of a short topic, oldest first. */
export async function messageTexts(workspace, topic_ids: number) {
  const page = await workspace.call('topic_messages', { topic_ids, limit: 200, format: 'json' })
  return page.topics[0].messages.map((message) => message.content)
}
