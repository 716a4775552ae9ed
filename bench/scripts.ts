import assert from 'node:assert/strict'
import { openWorkspace } from '../src/composition/index.js'
import { interleave, type Row, rowOf } from './measure.js'
import { newSqlitePath } from './stores.js'

// The question parks the run, so that answering it replays every step.
const content = `export default async ({ steps }, ctx) => {
  for (let step = 0; step < steps; step++) await ctx.call('whoami')
  return ctx.ask('Done?')
}`

export async function* scriptRows(): AsyncGenerator<Row> {
  const workspace = await openWorkspace({ store: newSqlitePath() })
  await workspace.call('apply', { files: [{ path: 'scripts/steps.ts', content }] })

  const runOf = (steps: number) => async () => {
    let payload = await workspace.call('run', { script: 'steps', input: { steps } })
    const { run } = payload
    while (payload.status === 'running')
      payload = await workspace.call('run_wait', { run, wait: 50 })
    await workspace.call('continue', { run, answer: 'yes' })
    assert.equal((await workspace.call('run_wait', { run, wait: 50 })).result, 'yes')
  }
  yield rowOf(
    'Scripts',
    'A run and its replay, 10,000 against 1,000 steps',
    await interleave(runOf(10_000), runOf(1000), 3),
    12,
  )
  await workspace.close()
}
