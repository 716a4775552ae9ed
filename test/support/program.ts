import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { text } from 'node:stream/consumers'
import { fileURLToPath } from 'node:url'
import { onTestFinished } from 'vitest'
import { openWorkspace, type Store } from '../../src/composition/index.js'
import { connect, type Mode, stdioTransport } from './mcp-client.js'
import { tempFolder } from './workspace.js'

export { connect }

export const PROGRAM = fileURLToPath(new URL('../../dist/program/pleach.js', import.meta.url))

type Options = {
  cwd?: string
  env?: Record<string, string>
  input?: string | Buffer
  /** Answers an MCP server's questions, as the client's person. */
  person?: (question) => unknown
  /** The MCP client, if it is not that of SDK 1. */
  mode?: Mode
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
      stdioTransport({ command, args, stderr: 'ignore', ...place(options) }, options.mode),
      options.person,
      options.mode,
    )

  return {
    folder,
    home,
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

/** A sandbox whose MCP client is this one. */
export function sandboxWith(mode: Mode) {
  const box = sandbox()
  return {
    ...box,
    serve: (settings, options: Options = {}) => box.serve(settings, { mode, ...options }),
    mcp: (flags: string[] = [], options: Options = {}) => box.mcp(flags, { mode, ...options }),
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
