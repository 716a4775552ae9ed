import { resolve } from 'node:path'
import type { Heard, Result } from './api.js'
import { type ClientName, TOOLS } from './client-tools.js'

export type ModelRequest = Heard & {
  client: ClientName
  /** Whether the client asks for itself, as for a title. No script sees such a request. */
  aside: boolean
  /** The JSON as it came. */
  raw: string
  /** Every string in it, one after another. */
  text: string
}

/** Plays the model from one prompt to its final text, which it returns. */
export type Script = (turn: Turn) => Promise<string | void> | string | void

type Exchange = (tool: string, input: unknown) => Promise<{ result: Result; request: ModelRequest }>

/** What a script can see and do. It does one thing at a time. */
export class Turn {
  readonly client: ClientName
  readonly prompt: string
  /** All that came with the prompt: instructions, tools, a hook's output, the session so far. */
  readonly sent: string
  /** What the model said in earlier turns, if the session was resumed. */
  readonly earlier: string[]
  /** The folder that the client says it works in. */
  readonly folder: string
  readonly requests: ModelRequest[]
  readonly #exchange: Exchange

  constructor(first: ModelRequest, exchange: Exchange) {
    this.client = first.client
    this.prompt = first.userTexts.findLast((text) => !text.startsWith('<system-reminder>')) ?? ''
    this.sent = first.text
    this.earlier = first.modelTexts
    this.folder = [...first.text.matchAll(TOOLS[first.client].folder)].at(-1)?.[1] ?? ''
    this.requests = [first]
    this.#exchange = exchange
  }

  /** Calls one of the client's tools, by the client's own name for it. */
  use = async (tool: string, input: unknown) => {
    const { result, request } = await this.#exchange(tool, input)
    this.requests.push(request)
    return result
  }

  /** Calls a pleach tool over MCP. */
  call = (name: string, args: object = {}) =>
    TOOLS[this.client].call(this.use, name, args, this.requests.at(-1)?.tools ?? [])

  /** Calls a pleach tool that answers in JSON, and throws if it does not. */
  json = async (name: string, args: object = {}) => jsonIn(await this.call(name, args))

  /** Only Claude Code and Codex give `isError` for an exit code. */
  shell = (command: string) => TOOLS[this.client].shell(this.use, command)

  /** Writes a file with the client's edit tool. */
  write = (path: string, content: string) =>
    TOOLS[this.client].write(this.use, resolve(this.folder, path), content)
}

/** The JSON object in a result, without what the client put round it. */
export function jsonIn({ text, isError }: Result) {
  const json = /\{.*\}/s.exec(text)
  if (isError || !json) throw new Error(`The model got: ${text}`)
  return JSON.parse(json[0])
}
