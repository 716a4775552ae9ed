// The other process of the dispatch rows: the real worker, which reports when it holds a turn.
import { Worker } from '../src/adapters/frontends/worker/worker.js'
import { openWorkspace } from '../src/composition/index.js'

const workspace = await openWorkspace({ store: process.argv[2] ?? '' })
const agent = workspace.as('bot')
const stop = new AbortController()

const call = new Proxy(agent.call.bind(agent), {
  async apply(target, self, args: unknown[]) {
    const answer: unknown = await Reflect.apply(target, self, args)
    if (args[0] === 'task_next' && answer instanceof Object && 'topic_id' in answer)
      process.send?.('held')
    return answer
  },
})

process.on('message', () => {
  const { user, system } = process.cpuUsage()
  process.send?.((user + system) / 1000)
})
process.once('disconnect', () => stop.abort())
process.send?.('started')

await new Worker(call, {
  agent: { command: ['echo', 'Done'] },
  verbose: false,
  cwd: process.cwd(),
  reach: { program: [], serverArgs: [], needs: {} },
  pauseMs: 0,
  parallel: 1,
  drain: false,
  leaseMs: 15_000,
  timeoutMs: 60_000,
  maxChars: 40_000,
  env: {},
  stop: stop.signal,
  kill: stop.signal,
  log: (line) => line.startsWith('Turn ') && process.send?.('finished'),
}).run()
await workspace.close()
