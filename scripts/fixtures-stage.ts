import { quickJs } from '../src/adapters/services/quickjs/index.js'
import { systemClock } from '../src/adapters/services/system/clock.js'
import type { Clock, Network, Random, Sandbox } from '../src/ports/index.js'
import { fakeClock } from '../test/support/workspace.js'

export type Read = [name: string, args: object]
export type Stage = ReturnType<typeof newStage>

/** Ports that can hold a run still, so that the fixtures catch it as a crash would leave it. */
export function newStage() {
  const end = fakeClock().now()
  let now = end - 3_600_000
  let tokens = 0
  let isHolding = false
  let onHeld = () => {}
  const waiting: (() => void)[] = []
  const hold = () =>
    new Promise<void>((resolve) => {
      waiting.push(resolve)
      onHeld()
    })

  // Time stands still, but a run's driver really waits.
  const clock: Clock = { ...systemClock, now: () => now }
  const random: Random = { token: () => `fixture-${String(++tokens).padStart(16, '0')}` }
  const network: Network = {
    async send({ url }) {
      if (url.endsWith('/slow')) await hold()
      if (url.endsWith('/stock')) return { status: 200, headers: {}, body: '{"left":3}' }
      return { failure: 'no answer in time', maybeSent: true }
    },
  }
  const sandbox: Sandbox = {
    ...quickJs,
    async load(start) {
      if (isHolding) await hold()
      return quickJs.load(start)
    },
  }

  return {
    ports: { clock, random, network, sandbox },
    /** Moves on by an hour, to the time at which the fixtures are opened. */
    passAnHour: () => void (now = end),
    holdNewDrivers: () => void (isHolding = true),
    /** Makes a call, and resolves once the run that it drives is held. */
    untilHeld: (call: () => Promise<unknown>) =>
      new Promise<void>((resolve, reject) => {
        onHeld = resolve
        call().catch(reject)
      }),
    release() {
      isHolding = false
      for (const resolve of waiting) resolve()
    },
  }
}
