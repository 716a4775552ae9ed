import type { Readable, Writable } from 'node:stream'
import {
  type JSONRPCMessage,
  parseJSONRPCMessage,
  type Transport,
} from '@modelcontextprotocol/server'
import { formatNumber, LIMITS, parseJson } from '../../../domain/core/index.js'
import { INVALID_REQUEST, PARSE_ERROR, unreadable } from './protocol-errors.js'

/** It hangs up on a longer line. Up to here, what is too large is refused by name. */
const LONGEST_LINE = LIMITS.request.max * 4
const NEWLINE = 0x0a

/**
 * One message a line. The SDK's own transport gives no answer to a line that it cannot read, and
 * drops the calls that are under way when the input ends.
 */
export class LineTransport implements Transport {
  onmessage?: Transport['onmessage']
  onerror?: Transport['onerror']
  onclose?: Transport['onclose']

  /** Resolves when no more will be read. Answers can still be sent. */
  readonly ended: Promise<void>

  private end = (): void => undefined
  private begun: Buffer[] = []
  private begunBytes = 0
  private isClosed = false

  constructor(
    private readonly input: Readable,
    private readonly output: Writable,
  ) {
    this.ended = new Promise((resolve) => (this.end = resolve))
  }

  async start(): Promise<void> {
    this.input.on('data', this.read).on('error', this.fail).once('end', this.end)
    this.output.on('error', this.fail)
  }

  send(message: object): Promise<void> {
    return new Promise((resolve) => {
      this.output.write(`${JSON.stringify(message)}\n`, () => resolve())
    })
  }

  async close(): Promise<void> {
    if (this.isClosed) return
    this.isClosed = true
    this.input.destroy()
    this.onclose?.()
    this.end()
  }

  private readonly fail = (error: Error): void => {
    if (!this.isClosed) this.onerror?.(error)
    void this.close()
  }

  private readonly read = (chunk: Buffer): void => {
    let start = 0
    for (let end; (end = chunk.indexOf(NEWLINE, start)) >= 0; start = end + 1) {
      const line = Buffer.concat([...this.begun, chunk.subarray(start, end)]).toString()
      this.begun = []
      this.begunBytes = 0
      if (line.trim() !== '') this.receive(line)
    }
    if (start === chunk.length) return

    this.begun.push(chunk.subarray(start))
    this.begunBytes += chunk.length - start
    if (this.begunBytes > LONGEST_LINE)
      this.fail(new Error(`A message is longer than ${formatNumber(LONGEST_LINE)} bytes.`))
  }

  private receive(line: string): void {
    const json = parseJson(line)
    if (json === undefined)
      return void this.send(
        unreadable(PARSE_ERROR, 'The line is not JSON. Send one message a line.'),
      )

    const message = messageIn(json)
    if (message) this.onmessage?.(message)
    else void this.send(unreadable(INVALID_REQUEST, 'The line is not one JSON-RPC message.', json))
  }
}

function messageIn(json: unknown): JSONRPCMessage | undefined {
  try {
    return parseJSONRPCMessage(json)
  } catch {
    return undefined
  }
}
