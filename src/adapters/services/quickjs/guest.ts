/**
 * Runs inside QuickJS before the script, and gives the function through which the host steers it.
 * It is sent there as text, so it may use nothing from around it.
 */
export function guest(): (message: string, load?: (exports: object) => void) => string | undefined {
  const { stringify, parse } = JSON
  const open: { resolve(value: unknown): void; reject(error: unknown): void }[] = []
  let calls: object[] = []
  let end: object | undefined
  let now = 0
  let state = 0

  const lineOf = (stack: unknown) => Number(/script\.js:(\d+)/.exec(String(stack))?.[1] ?? 0)
  const fail = (error: unknown): void => {
    const isError = error instanceof Error
    const message = isError ? `${error.name}: ${error.message}` : `It threw ${stringify(error)}`
    end ??= { fault: { message: message.slice(0, 2000), line: isError ? lineOf(error.stack) : 0 } }
  }
  const method =
    (name: string) =>
    (...args: unknown[]) => {
      // Made now, so that a refusal points at the line of the call.
      const error = new Error()
      calls.push({ method: name, args: stringify(args), line: lineOf(error.stack), at: now })
      return new Promise((resolve, reject) =>
        open.push({ resolve, reject: (fields) => reject(Object.assign(error, fields)) }),
      )
    }
  const methods = (prefix: string, names: string[]) =>
    Object.fromEntries(names.map((name) => [name, method(prefix + name)]))
  const ctx = {
    ...methods('', ['call', 'http', 'sleep', 'ask', 'log']),
    files: methods('files.', ['get', 'put', 'list', 'remove']),
  }

  const RealDate = Date
  RealDate.now = () => now
  const ReplayedDate = new Proxy(RealDate, {
    construct: (target, args, kind): object =>
      Object(Reflect.construct(target, args.length > 0 ? args : [now], kind)),
    apply: () => new RealDate(now).toString(),
  })
  Object.assign(RealDate.prototype, { constructor: ReplayedDate })
  Object.assign(globalThis, {
    Date: ReplayedDate,
    console: { log: method('log') },
    WeakRef: undefined,
    FinalizationRegistry: undefined,
  })
  Math.random = () => {
    let bits = (state = (state + 0x9e3779b9) | 0)
    bits = Math.imul(bits ^ (bits >>> 16), 0x21f0aaad)
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97)
    return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32
  }

  return (text, load) => {
    if (text === '') {
      const progress = stringify({ calls, end })
      calls = []
      return progress
    }

    // oxlint-disable-next-line typescript/no-unsafe-assignment -- the host wrote it
    const message: { now: number; seed?: string; ok?: boolean; json: string } = parse(text)
    const value: unknown = parse(message.json)
    now = message.now
    if (!load) {
      open.shift()?.[message.ok ? 'resolve' : 'reject'](value)
      return undefined
    }

    for (const character of message.seed ?? '')
      state = Math.imul(state, 31) + character.charCodeAt(0)
    const main = async (): Promise<void> => {
      const exports: { default?: (input: unknown, context: object) => unknown } = {}
      load(exports)
      if (typeof exports.default !== 'function')
        throw new TypeError('the default export is not a function')
      const result = stringify((await exports.default(value, ctx)) ?? null) ?? 'null'
      end ??= { result }
    }
    return void main().catch(fail)
  }
}
