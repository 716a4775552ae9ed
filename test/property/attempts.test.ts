import { expect, test } from 'vitest'
import { times } from '../support/fuzz-dice.js'
import { EVERY_STORE } from '../support/transactions.js'
import { fakeClock, testWorkspace } from '../support/workspace.js'
import { playPlan } from './attempt-model.js'

const FIRST_SEED = Number(process.env.PLEACH_FUZZ_SEED ?? 1)

async function play(seed: number, steps: number, options = {}) {
  const clock = fakeClock()
  const owner = await testWorkspace({ clock, ...options })
  return playPlan(owner, clock, seed, steps).catch((error) => {
    error.message = `With PLEACH_FUZZ_SEED=${seed}: ${error.message}`
    throw error
  })
}

test('no task is done unlanded, starts before its blockers land, or lands without the check and review of that work', async () => {
  const seen = new Set()
  for (let seed = FIRST_SEED; seed < FIRST_SEED + Math.max(12, times(12)); seed++)
    for (const one of await play(seed, 200)) seen.add(one)

  const stages = [
    'working',
    'checking',
    'in_review',
    'landing',
    'asking',
    'landed',
    'failed',
    'abandoned',
  ]
  expect(seen).toEqual(new Set([...stages, 'takeover', 'stale', 'repeat', 'cheat']))
})

test.each(EVERY_STORE.slice(1))('the same holds on %s', async (_, store) => {
  expect(await play(FIRST_SEED, 60, { store: store() })).toContain('landed')
})
