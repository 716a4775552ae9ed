import { describe, expect, onTestFinished, test, vi } from 'vitest'
import * as z from 'zod'
import { faultLogger, faultText } from '../../src/adapters/frontends/kit/fault-log.js'
import { cronCalendar } from '../../src/adapters/services/calendar/index.js'
import { quickJs } from '../../src/adapters/services/quickjs/index.js'
import { defineCommand, StoreError } from '../../src/composition/index.js'
import { jsonFile, script, scriptWorkspace, whenRun } from '../support/scripts.js'
import { fakeClock, refusalOf, testWorkspace } from '../support/workspace.js'

const fault = new TypeError('hunter2')
const fail = () => {
  throw fault
}
const broken = defineCommand({
  name: 'broken',
  description: 'Fails.',
  input: { text: z.string().optional() },
  kind: 'outside',
  readOnly: true,
  run: async () => fail(),
})

describe('onFault', () => {
  test('it gets the cause of a run that an internal error stopped', async () => {
    const onFault = vi.fn<() => void>()
    const { owner } = await scriptWorkspace({ onFault, sandbox: { ...quickJs, load: fail } })
    await owner.call('apply', { files: [script('job', 'return 1')] })
    await owner.call('run', { script: 'job' }).catch(() => undefined)

    const run = JSON.stringify(await whenRun(owner, 1, 'failed'))
    expect(run).toContain('An internal error stopped this run')
    expect(run).not.toContain('hunter2')
    expect(onFault).toHaveBeenCalledExactlyOnceWith(fault)
  })

  test("it gets the cause of a script's call that failed, even if the script goes on", async () => {
    const onFault = vi.fn<() => void>()
    const { run } = await scriptWorkspace({ onFault, commands: [broken] })
    const { result } = await run("return ctx.call('broken').catch((error) => error.code)")
    expect(result).toBe('internal')
    expect(onFault).toHaveBeenCalledExactlyOnceWith(fault)
  })

  test('it gets the cause of a cron job and of a trigger that are put off', async () => {
    const [onFault, clock, calendar] = [vi.fn<() => void>(), fakeClock(), { ...cronCalendar }]
    const { owner } = await scriptWorkspace({ onFault, clock, calendar })
    const schedule = '0 * * * *'
    const { id } = await owner.call('creative_create_service', { description: 'Plan' })
    await owner.call('cron_create', { topic_id: id, schedule, content: 'Go' })
    const trigger = jsonFile('triggers/hourly', { on: 'cron', script: 'job', schedule })
    await owner.call('apply', { files: [script('job', 'return 1'), trigger] })
    await owner.tick()

    clock.advance(3_600_000)
    calendar.next = fail
    expect(await owner.tick()).toMatchObject({ fired: 0 })
    expect(onFault.mock.calls).toEqual([[fault], [fault]])
  })

  test('it gets what an onChange listener throws', async () => {
    const onFault = vi.fn<() => void>()
    const workspace = await testWorkspace({ onFault, onChange: fail })
    await workspace.call('creative_create_service', { description: 'Kept' })
    await expect.poll(() => onFault.mock.calls).toEqual([[fault]])
  })

  test("it is not told what a caller gets as the refusal's cause", async () => {
    const onFault = vi.fn<() => void>()
    const workspace = await testWorkspace({ onFault, commands: [broken] })
    const refusal = await refusalOf(workspace.call('broken'))
    expect(refusal.cause).toBe(fault)
    expect(refusal.message).not.toContain('PLEACH_DEBUG')
    expect(onFault).not.toHaveBeenCalled()
  })

  test('one that throws fails nothing, and a warning says so', async () => {
    const warn = vi.spyOn(process, 'emitWarning').mockImplementation(() => undefined)
    onTestFinished(() => warn.mockRestore())
    const workspace = await testWorkspace({ onFault: fail, onChange: fail })
    await workspace.call('creative_create_service', { description: 'Kept' })
    await expect.poll(() => warn.mock.calls).toEqual([[expect.stringContaining('onFault')]])
  })
})

describe("the program's log", () => {
  const setDebug = (value) => {
    vi.stubEnv('PLEACH_DEBUG', value)
    onTestFinished(() => void vi.unstubAllEnvs())
  }
  const cause = Object.assign(new RangeError('Failed:\n    at hunter2'), { code: 'SQLITE_FULL' })
  const wrapped = new StoreError('unavailable', 'hunter2', { cause })

  test('it has the class, code and frames of each cause, and no line of a message', () => {
    setDebug('')
    expect(faultText(wrapped)).toMatch(
      /^StoreError \(unavailable\)\n {4}at .*faults\.test[^]*\nCaused by RangeError \(SQLITE_FULL\)\n/,
    )
    expect(faultText(wrapped) + faultText('hunter2')).not.toContain('hunter2')
  })

  test('it has the message with PLEACH_DEBUG', () => {
    setDebug('1')
    expect(faultText(wrapped)).toContain('hunter2')
  })

  test('a fault that repeats is written once a minute', () => {
    vi.useFakeTimers()
    onTestFinished(() => void vi.useRealTimers())
    const write = vi.fn<() => void>()
    const log = faultLogger(write)
    for (const one of [fault, wrapped, fault, wrapped]) log(one)
    expect(write).toHaveBeenCalledTimes(2)

    vi.advanceTimersByTime(60_000)
    log(fault)
    expect(write).toHaveBeenCalledTimes(3)
  })
})
