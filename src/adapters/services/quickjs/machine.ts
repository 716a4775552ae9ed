import { Worker } from 'node:worker_threads'
import * as z from 'zod'
import { parseJson } from '../../../domain/core/index.js'
import type { Machine, ScriptProgress, ScriptStart } from '../../../ports/index.js'
import { loadEngine } from './engine.js'
import { guest } from './guest.js'
import { thread, type ThreadData } from './thread.js'

const MEMORY_BYTES = 128 * 1024 * 1024
const STACK_BYTES = 512 * 1024

/** Between two `ctx` calls. */
const SLICE_MS = 5000
const PAGE_BYTES = 65_536

/** Out of memory, QuickJS may not even be able to make an error, and throws null. */
const OUT_OF_MEMORY =
  /out of memory|^It threw null$|memory access out of bounds|^QuickJSUnwrapError: (null)?$/

/** A compiler that keeps the names of functions wraps each in a call of this. */
const PREAMBLE = 'const __name = (f) => f;'

// A script can tamper with what the guest is built on, so nothing from it is taken on trust.
const progressSchema = z.object({
  calls: z.array(z.object({ method: z.string(), args: z.string(), line: z.int(), at: z.number() })),
  end: z
    .union([
      z.object({ result: z.string() }),
      z.object({ fault: z.object({ message: z.string(), line: z.int() }) }),
    ])
    .optional(),
})

/** A thread of its own, so that no script stalls the process, and any can be ended at once. */
export class ThreadMachine implements Machine {
  private readonly worker: Worker
  private settle: ((progress: ScriptProgress) => void) | undefined
  private ended: ScriptProgress | undefined

  constructor(
    code: string,
    private readonly first: ScriptStart,
  ) {
    const { wasm, corePath, variantPath } = loadEngine()
    const [core, variant] = [corePath, variantPath].map(
      (path) => `require(${JSON.stringify(path)})`,
    )
    const memory = `new WebAssembly.Memory({ initial: 256, maximum: ${MEMORY_BYTES / PAGE_BYTES} })`
    const source = `${PREAMBLE} const { parentPort, workerData } = require('node:worker_threads');
      (${thread.toString()})(parentPort, workerData, ${core}, ${variant}.default, ${memory})`
    const workerData: ThreadData = {
      engine: wasm,
      guest: `(() => { ${PREAMBLE} return (${guest.toString()})() })()`,
      code,
      stackBytes: STACK_BYTES,
      sliceMs: SLICE_MS,
    }

    this.worker = new Worker(source, {
      eval: true,
      workerData,
      env: {},
      execArgv: [],
      resourceLimits: { stackSizeMb: 16 },
    })
    this.worker.on('message', (text: string) =>
      this.settle?.(explained(progressSchema.safeParse(parseJson(text)).data)),
    )
    this.worker.on('error', (error) => this.end(`The sandbox failed: ${error.message}`))
  }

  start(): Promise<ScriptProgress> {
    const { now, seed, input } = this.first
    return this.send({ now, seed, json: input })
  }

  answer(outcome: { ok: boolean; json: string; now: number }): Promise<ScriptProgress> {
    return this.send(outcome)
  }

  dispose(): void {
    this.end('It was stopped.')
  }

  private send(message: object): Promise<ScriptProgress> {
    if (this.ended) return Promise.resolve(this.ended)
    // QuickJS looks at the time only between its own steps, and one of them can take for ever.
    const watchdog = setTimeout(
      () => this.end(`It computed for over ${SLICE_MS / 1000} s without a ctx call.`),
      SLICE_MS * 3,
    )
    this.worker.postMessage(JSON.stringify(message))
    return new Promise<ScriptProgress>((resolve) => (this.settle = resolve)).finally(() =>
      clearTimeout(watchdog),
    )
  }

  private end(message: string): void {
    this.ended ??= fault(message)
    this.settle?.(this.ended)
    void this.worker.terminate()
  }
}

/** Ends its run with `message` at once. */
export function failedMachine(message: string): Machine {
  const end = async () => fault(message)
  return { start: end, answer: end, dispose() {} }
}

function explained(progress: ScriptProgress | undefined): ScriptProgress {
  const message = progress?.end && 'fault' in progress.end ? progress.end.fault.message : ''
  if (progress && !OUT_OF_MEMORY.test(message)) return progress
  return fault(`It ran out of memory: a script has ${MEMORY_BYTES / 2 ** 20} MB.`)
}

function fault(message: string): ScriptProgress {
  return { calls: [], end: { fault: { message, line: 0 } } }
}
