import { LIMITS, shorten } from '../../../../domain/core/index.js'
import type { Usage } from '../../kit/worker-terms.js'

const CALL_LENGTH = 200

/** What a client has reported so far in one run. Its size does not grow with what was said. */
export class Transcript {
  sessionId: string | undefined
  /** Of this run; or `totals`, of the whole session. */
  usage: Usage | undefined
  totals: Usage | undefined
  /** Why the client gave up, in its own words. */
  error: string | undefined
  /** Whether the model got as far as to say or call anything. */
  hasAnswered = false
  /** Without it, the last message may only say what the model was about to do. */
  hasFinished = false
  reply = ''
  readonly denied: string[] = []

  constructor(
    private readonly redact: (text: string) => string,
    private readonly onLog: (text: string) => void = () => undefined,
  ) {}

  /** The last message is the reply. */
  said(text: string): void {
    if (text.trim() === '') return
    this.hasAnswered = true
    // One character over the limit is enough to refuse it.
    this.reply = text.trim().slice(0, LIMITS.text.max + 1)
    this.log(this.reply)
  }

  called(tool: string, input?: unknown): void {
    this.hasAnswered = true
    this.log(`> ${this.callText(tool, input)}`)
  }

  wasDenied(tool: string, input?: unknown): void {
    const call = this.callText(tool, input)
    this.denied.push(call)
    this.log(`Denied: ${call}`)
  }

  log(text: string): void {
    this.onLog(this.redact(text))
  }

  private callText(tool: string, input: unknown): string {
    const detail = typeof input === 'string' ? input : (JSON.stringify(input) ?? '')
    // A secret that was cut in two would not be found.
    return shorten(this.redact(`${tool} ${detail}`).replace(/\s+/g, ' ').trim(), CALL_LENGTH)
  }
}
