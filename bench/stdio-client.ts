import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { isRecord, parseJson } from '../src/domain/core/text/json.js'
import { megabytesOf } from './program.js'

const PATIENCE_MS = 300_000
const GOODBYE_MS = 500

export interface Launch {
  readonly command: string
  readonly args: readonly string[]
  readonly cwd: string
  /** All of it: variables such as NODE_EXTRA_CA_CERTS slow every start, and flatter the ratios. */
  readonly env: NodeJS.ProcessEnv
}

export interface ToolCall {
  readonly name: string
  readonly arguments: object
  /** What the text of a real success holds. */
  readonly expect: string
}

/** The least MCP client that works, so that its own time hides no server's. One call at a time. */
export class StdioClient {
  private readonly child
  private readonly lines: AsyncIterator<string>
  private readonly ended: Promise<unknown>
  private lastId = 0

  constructor({ command, args, cwd, env }: Launch) {
    this.child = spawn(command, args, {
      cwd,
      env,
      stdio: ['pipe', 'pipe', 'ignore'],
      timeout: PATIENCE_MS,
    })
    // A server that is gone shows as an answer that never came.
    this.child.stdin.on('error', () => undefined)
    this.ended = once(this.child, 'close').catch(() => undefined)
    this.lines = createInterface({ input: this.child.stdout })[Symbol.asyncIterator]()
  }

  async initialize(): Promise<void> {
    const clientInfo = { name: 'bench', version: '1' }
    await this.request('initialize', {
      protocolVersion: '2025-06-18',
      capabilities: {},
      clientInfo,
    })
    this.send({ method: 'notifications/initialized' })
  }

  async call({ expect, ...params }: ToolCall): Promise<void> {
    const { content, isError } = await this.request('tools/call', params)
    const text = JSON.stringify(content)
    if (isError || !text.includes(expect))
      throw new Error(`${params.name} did not answer with "${expect}": ${text.slice(0, 200)}`)
  }

  megabytes(): number {
    return megabytesOf(this.child.pid, 'VmRSS')
  }

  async close(): Promise<void> {
    this.child.stdin.end()
    const impatient = setTimeout(() => this.child.kill('SIGKILL'), GOODBYE_MS)
    await this.ended
    clearTimeout(impatient)
  }

  private async request(method: string, params: object): Promise<Record<string, unknown>> {
    const id = ++this.lastId
    this.send({ id, method, params })
    for (let line = await this.lines.next(); !line.done; line = await this.lines.next()) {
      const message = parseJson(line.value)
      if (!isRecord(message) || message.id !== id || 'method' in message) continue
      if (isRecord(message.result)) return message.result
      throw new Error(`${method} failed: ${line.value}`)
    }
    throw new Error(`The server ended before it answered ${method}.`)
  }

  private send(message: object): void {
    this.child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
  }
}
