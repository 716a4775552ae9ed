import { setImmediate as turn } from 'node:timers/promises'
import { expect } from 'vitest'
import { LIMITS } from '../../domain/core/index.js'
import type { Machine, Sandbox, ScriptProgress, ScriptStart } from '../../ports/index.js'
import { type Cases, declareSuite, type PortContractOptions } from './suite.js'

/** The first of the lines is line 2. */
function script(...lines: string[]): string {
  return ['export default async (input, ctx) => {', ...lines, '}'].join('\n')
}

async function withMachine<T>(
  sandbox: Sandbox,
  start: Partial<ScriptStart> & { source: string },
  use: (machine: Machine) => Promise<T>,
): Promise<T> {
  const machine = await sandbox.load({ input: 'null', now: 1000, seed: 'seed', ...start })
  try {
    return await use(machine)
  } finally {
    machine.dispose()
  }
}

function run(sandbox: Sandbox, source: string, start?: Partial<ScriptStart>) {
  return withMachine(sandbox, { ...start, source }, (machine) => machine.start())
}

function resultOf({ end }: ScriptProgress): unknown {
  expect(end).toHaveProperty('result')
  return end && 'result' in end ? JSON.parse(end.result) : undefined
}

function callsOf({ calls }: ScriptProgress): object[] {
  return calls.map((call) => ({ ...call, args: JSON.parse(call.args) as unknown }))
}

export const SANDBOX_CASES: Cases<Sandbox> = {
  async 'check finds what keeps a script from running, and runs none of it'(create) {
    const sandbox = await create()
    expect(await sandbox.check(`throw new Error()\n${script('return 1')}`)).toBeUndefined()
    expect(await sandbox.check(script('const a = 1', 'return a +* 2'))).toMatchObject({ line: 3 })
    expect(await sandbox.check('const a = 1'), 'It has no default export').toBeDefined()
  },

  async 'a script in TypeScript gets its input and gives its result, as JSON'(create) {
    const sandbox = await create()
    const input = { text: '"é😀\u2028\\', list: [1.5, null] }
    const source = script('const same: unknown = input', 'return same')
    expect(resultOf(await run(sandbox, source, { input: JSON.stringify(input) }))).toEqual(input)
    expect(resultOf(await run(sandbox, script()))).toBeNull()
  },

  async 'an input and a result may be as long as a run allows'(create) {
    const input = JSON.stringify('x'.repeat(LIMITS.stepChars.max - 2))
    const { end } = await run(await create(), script('return input'), { input })
    expect(end && 'result' in end ? end.result.length : end).toBe(input.length)
  },

  async 'each use of ctx is told once, with its arguments, line and time'(create) {
    const methods = ['call', 'http', 'sleep', 'ask', 'log']
    methods.push('files.get', 'files.put', 'files.list', 'files.remove')
    const source = script(...methods.map((method, at) => `await ctx.${method}('a', { at: ${at} })`))

    await withMachine(await create(), { source, now: 0 }, async (machine) => {
      let progress = await machine.start()
      for (const [at, method] of methods.entries()) {
        expect(progress.end).toBeUndefined()
        expect(callsOf(progress)).toEqual([{ method, args: ['a', { at }], line: at + 2, at }])
        progress = await machine.answer({ ok: true, json: 'null', now: at + 1 })
      }
      expect(progress).toMatchObject({ calls: [], end: { result: 'null' } })
    })
  },

  async 'an answer settles the oldest open call, with a value or an error'(create) {
    const source = script(
      "const first = ctx.call('first')",
      "const second = ctx.call('second').catch((error) => [error.code, error.message])",
      'return [await first, await second]',
    )

    await withMachine(await create(), { source }, async (machine) => {
      expect(callsOf(await machine.start())).toMatchObject([
        { args: ['first'] },
        { args: ['second'] },
      ])
      await machine.answer({ ok: true, json: '{"id":7}', now: 1000 })

      const json = '{"code":"not_found","message":"Gone"}'
      const progress = await machine.answer({ ok: false, json, now: 1000 })
      expect(resultOf(progress)).toEqual([{ id: 7 }, ['not_found', 'Gone']])
    })
  },

  async 'what a script throws is a fault, with the line as it was written'(create) {
    const source = script('interface Gone {', '  a: 1', '}', "throw new Error('No plan')")
    const { end } = await run(await create(), source)
    expect(end).toMatchObject({ fault: { line: 5 } })
    expect(JSON.stringify(end)).toContain('No plan')
  },

  async 'the time is the one given, and moves only with an answer'(create) {
    const source = script(
      'const before = [Date.now(), new Date().getTime()]',
      'await ctx.sleep(1)',
      'return [...before, Date.now()]',
    )

    await withMachine(await create(), { source, now: 1000 }, async (machine) => {
      await machine.start()
      const progress = await machine.answer({ ok: true, json: 'null', now: 5000 })
      expect(resultOf(progress)).toEqual([1000, 1000, 5000])
    })
  },

  async 'random numbers follow from the seed'(create) {
    const source = script('return [Math.random(), Math.random()]')
    const draw = async (seed: string) => resultOf(await run(await create(), source, { seed }))

    const first = await draw('one')
    expect(await draw('one')).toEqual(first)
    expect(await draw('two')).not.toEqual(first)
  },

  async 'a script sees nothing of the host, or of the script before it'(create) {
    const sandbox = await create()
    const source = script(
      'const seen = [typeof process, typeof require, typeof fetch, typeof globalThis.left]',
      'globalThis.left = 1',
      'return seen',
    )

    const nothing = ['undefined', 'undefined', 'undefined', 'undefined']
    expect(resultOf(await run(sandbox, source))).toEqual(nothing)
    expect(resultOf(await run(sandbox, source))).toEqual(nothing)
  },

  async 'dispose ends a script in the middle of a loop, while the event loop turns'(create) {
    // The loop has an end, so that a sandbox that blocks fails the case and does not hang it.
    const source = script('await ctx.log()', 'for (let at = 0; at < 3e9; at++);')

    await withMachine(await create(), { source }, async (machine) => {
      await machine.start()
      const looping = machine.answer({ ok: true, json: 'null', now: 1000 })
      await turn()
      machine.dispose()
      expect((await looping).end).toHaveProperty('fault')
    })
  },

  async 'a script that was disposed of does not go on'(create) {
    await withMachine(await create(), { source: script('await ctx.log()') }, async (machine) => {
      await machine.start()
      machine.dispose()
      const { end } = await machine.answer({ ok: true, json: 'null', now: 1000 })
      expect(end).toHaveProperty('fault')
    })
  },

  async 'a script that takes too much memory or stack ends with a fault'(create) {
    const sandbox = await create()
    // The 4 GiB are never written to, so a sandbox with no cap survives the case.
    const greedy = 'return Array.from({ length: 64 }, () => new ArrayBuffer(2 ** 26)).length'
    expect((await run(sandbox, script(greedy))).end).toHaveProperty('fault')

    const deep = script('const down = () => 1 + down()', 'return down()')
    expect((await run(sandbox, deep)).end).toHaveProperty('fault')
  },

  async 'a script that never stops computing ends with a fault, and cannot catch it'(create) {
    const { end } = await run(await create(), script('try { for (;;); } catch {}'))
    expect(end).toHaveProperty('fault')
  },
}

export function sandboxContract(options: PortContractOptions<Sandbox>): void {
  declareSuite('sandbox', SANDBOX_CASES, options)
}
