import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { anthropic } from './anthropic-api.js'
import type { Reply, Result } from './api.js'
import { CLIENTS } from './client-tools.js'
import { gemini } from './gemini-api.js'
import { openai } from './openai-api.js'
import { type ModelRequest, type Script, Turn } from './turn.js'

type Answer = (reply: Reply) => void
type Resume = (next: { result: Result; request: ModelRequest; answer: Answer }) => void

/** A model on loopback that a script plays. Each client's address is `url/CLIENT`. */
export class ScriptedModel {
  /** Runs once for each prompt, also for several at a time. */
  script: Script = () => 'Done.'
  /** The tokens that each answer to a script's request reports. An aside reports none. */
  usage = { input: 1000, output: 50 }
  readonly requests: ModelRequest[] = []
  readonly turns: Turn[] = []
  url = ''

  readonly #server = createServer((request, response) => {
    this.#serve(request, response).catch((error) => {
      this.#faults.push(error)
      response.destroy()
    })
  })
  readonly #faults: unknown[] = []
  /** Scripts that wait for a result, by the id of their call. That id tells conversations apart. */
  readonly #waiting = new Map<string, Resume>()
  #refusal = { status: 0, times: 0, headers: {} }

  async start() {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening')
    this.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`
  }

  stop() {
    this.#server.close().closeAllConnections()
  }

  /** Refuses the next requests but for asides. A script goes on when its client tries again. */
  refuse(status: 401 | 429, { times = Infinity, headers = {} } = {}) {
    this.#refusal = { status, times, headers }
  }

  /** Throws the first thing that a script threw, such as a failed `expect`. */
  rethrow() {
    const faults = this.#faults.splice(0)
    if (faults.length > 0) throw faults[0]
  }

  async #serve(incoming: IncomingMessage, response: ServerResponse) {
    const [, name, path] = /^\/([^/?]*)([^?]*)/.exec(incoming.url ?? '') ?? []
    const client = CLIENTS.find((known) => known === name)
    const api = [anthropic, openai, gemini].find((known) => known.path.test(path))
    if (!client || !api) return send(response, 404, { error: { message: 'Not found' } })

    // A client that is killed may leave half a request.
    const raw = await text(incoming).catch(() => '')
    if (!raw) return

    const body = JSON.parse(raw)
    const heard = api.hear(body)
    const aside = heard.tools.length === 0
    const request = { ...heard, client, aside, raw, text: stringsIn(body).join('\n') }
    this.requests.push(request)

    const usage = aside ? { input: 0, output: 0 } : this.usage
    const answer: Answer = (reply) => send(response, 200, api.answer(reply, usage, body, path))
    if (aside) return answer({ text: asideText(request) })

    if (this.#refusal.times-- > 0) {
      const { status, headers } = this.#refusal
      return send(response, status, api.refusal(status), headers)
    }

    if (!this.#resume(request, answer)) await this.#play(request, answer)
  }

  #resume(request: ModelRequest, answer: Answer) {
    for (const [id, resume] of this.#waiting) {
      // Gemini CLI puts the tool's name before the id.
      const result = request.results.find((candidate) => candidate.id.endsWith(id))
      if (!result) continue

      this.#waiting.delete(id)
      resume({ result, request, answer })
      return true
    }
    return false
  }

  async #play(first: ModelRequest, answer: Answer) {
    const turn = new Turn(first, async (tool, input) => {
      const id = `call_${randomUUID().replaceAll('-', '')}`
      const next = await new Promise<Parameters<Resume>[0]>((resume) => {
        this.#waiting.set(id, resume)
        answer({ id, tool, input })
      })
      answer = next.answer
      return next
    })
    this.turns.push(turn)

    try {
      const final = await this.script(turn)
      answer({ text: final ?? 'Done.' })
    } catch (error) {
      this.#faults.push(error)
      answer({ text: 'The script failed.' })
    }
  }
}

/** Gemini CLI asks how hard a prompt is, to choose a model. The others ask for titles. */
function asideText({ text }: ModelRequest) {
  return text.includes('complexity_score')
    ? JSON.stringify({ complexity_reasoning: 'Scripted', complexity_score: 90 })
    : 'A scripted session'
}

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value]
  return value && typeof value === 'object' ? Object.values(value).flatMap(stringsIn) : []
}

function send(response: ServerResponse, status: number, body: object, headers = {}) {
  if (!Array.isArray(body)) {
    response.writeHead(status, { 'content-type': 'application/json', ...headers })
    response.end(JSON.stringify(body))
    return
  }

  response.writeHead(status, { 'content-type': 'text/event-stream' })
  for (const event of body) {
    if (event.type) response.write(`event: ${event.type}\n`)
    response.write(`data: ${JSON.stringify(event)}\n\n`)
  }
  response.end()
}
