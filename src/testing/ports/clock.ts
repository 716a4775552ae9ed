import { expect } from 'vitest'
import type { Clock } from '../../ports/index.js'
import { type Cases, declareSuite, type PortContractOptions } from './suite.js'

const DAY_MS = 24 * 60 * 60 * 1000

export const CLOCK_CASES: Cases<Clock> = {
  async 'the time is in whole milliseconds, and a sleep moves it on'(create) {
    const clock = await create()
    const before = clock.now()
    await clock.sleep(20)
    expect(before).toSatisfy(Number.isSafeInteger)
    expect(clock.now()).toBeGreaterThan(before)
  },

  async 'a loop of sleeps lets the event loop turn'(create) {
    const clock = await create()
    let hasTurned = false
    setImmediate(() => (hasTurned = true))
    for (let count = 0; count < 5; count++) await clock.sleep(1)
    expect(hasTurned, 'A sleep must wait for a timer or for setImmediate').toBe(true)
  },

  async 'a sleep resolves when its signal aborts, or has aborted'(create) {
    const clock = await create()
    const controller = new AbortController()
    const sleep = clock.sleep(DAY_MS, controller.signal)
    controller.abort()
    await expect(sleep).resolves.toBeUndefined()
    await expect(clock.sleep(DAY_MS, controller.signal)).resolves.toBeUndefined()
  },
}

export function clockContract(options: PortContractOptions<Clock>): void {
  declareSuite('clock', CLOCK_CASES, options)
}
