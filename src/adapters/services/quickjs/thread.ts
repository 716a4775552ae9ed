import type { MessagePort } from 'node:worker_threads'
import type * as QuickJs from 'quickjs-emscripten-core'

export interface ThreadData {
  /** QuickJS itself, compiled. */
  readonly engine: object
  readonly guest: string
  readonly code: string
  readonly stackBytes: number
  readonly sliceMs: number
}

/**
 * The body of the worker thread: for each message, it runs the script until it waits. It is sent
 * there as text, so it may use nothing from around it.
 */
export async function thread(
  port: MessagePort,
  data: ThreadData,
  core: typeof QuickJs,
  variant: QuickJs.QuickJSSyncVariant,
  memory: object,
): Promise<void> {
  // QuickJS's own memory limit misses much. The size of the WebAssembly memory misses nothing.
  const module = await core.newQuickJSWASMModuleFromVariant(
    core.newVariant(variant, {
      wasmModule: data.engine,
      wasmMemory: memory,
    }),
  )
  const runtime = module.newRuntime()
  let deadline = Infinity
  runtime.setMaxStackSize(data.stackBytes)
  runtime.setInterruptHandler(() => performance.now() > deadline)
  const vm = runtime.newContext()
  const steer = vm.unwrapResult(vm.evalCode(data.guest, 'pleach.js'))
  let isLoaded = false

  const call = (text: string, ...rest: QuickJs.QuickJSHandle[]) =>
    vm
      .newString(text)
      .consume((argument) =>
        vm.unwrapResult(vm.callFunction(steer, vm.undefined, argument, ...rest)),
      )

  port.on('message', (message: string) => {
    deadline = performance.now() + data.sliceMs
    try {
      const load = isLoaded
        ? []
        : [vm.unwrapResult(vm.evalCode(`(function (exports) {${data.code}\n})`, 'script.js'))]
      isLoaded = true
      call(message, ...load).dispose()
      vm.unwrapResult(runtime.executePendingJobs())
      if (performance.now() > deadline) throw new Error('interrupted')
      port.postMessage(call('').consume((progress) => vm.getString(progress)))
    } catch (error) {
      const text = error instanceof Error ? `${error.name}: ${error.message}` : String(error)
      const trace = error instanceof Error ? `${JSON.stringify(error.cause)} ${error.stack}` : ''
      const line = Number(/script\.js:(\d+)/.exec(trace)?.[1] ?? 0)
      const why =
        performance.now() > deadline
          ? `It computed for over ${data.sliceMs / 1000} s without a ctx call.`
          : text
      port.postMessage(JSON.stringify({ calls: [], end: { fault: { message: why, line } } }))
    }
  })
}
