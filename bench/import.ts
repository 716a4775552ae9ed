import { spawnSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { type Row, rowOf, timingOf } from './measure.js'
import { planOf, USUAL, wordOf } from './plans.js'
import { PROGRAM, REPORT_PEAK } from './program.js'
import { folder, newSqlitePath } from './stores.js'

const ROUNDS = 3
const MEGABYTE = 1024 * 1024
const MOST_MEGABYTES = 500

interface Run {
  readonly milliseconds: number
  readonly megabytes: number
}

export async function* importRows(): AsyncGenerator<Row> {
  yield* compare('100,000 against 10,000 items', planOf(100_000, USUAL), planOf(10_000, USUAL))
}

export async function* proseRows(): AsyncGenerator<Row> {
  yield* compare('10 MB against 1 MB', proseOf(10 * MEGABYTE), proseOf(MEGABYTE))
}

function* compare(work: string, largePlan: string, smallPlan: string): Generator<Row> {
  const large: Run[] = []
  const small: Run[] = []
  for (let round = 0; round < ROUNDS; round++) {
    large.push(importInChild(largePlan))
    small.push(importInChild(smallPlan))
  }

  const timing = (runs: Run[]) => timingOf(runs.map((run) => run.milliseconds))
  yield rowOf('Import', work, [timing(large), timing(small)], 12)

  const peak = (runs: Run[]) => Math.round(Math.max(...runs.map((run) => run.megabytes)))
  yield {
    group: 'Import',
    work: `Peak memory as a share of ${MOST_MEGABYTES} MB, ${work}`,
    figures: `${peak(large)} MB against ${peak(small)} MB`,
    ratio: peak(large) / MOST_MEGABYTES,
    under: 1,
  }
}

/** The whole command, from the start of its process, into a new SQLite store. */
function importInChild(plan: string): Run {
  const file = join(folder, 'plan.md')
  writeFileSync(file, plan)

  const args = ['--import', REPORT_PEAK, PROGRAM, 'import', file, '--store', newSqlitePath()]
  const start = performance.now()
  const child = spawnSync(process.execPath, args, { stdio: ['ignore', 'ignore', 'pipe', 'pipe'] })
  const milliseconds = performance.now() - start
  if (child.status !== 0) throw new Error(`The import failed: ${String(child.stderr)}`)
  return { milliseconds, megabytes: Number(child.output[3]) / 1024 }
}

/** A checklist of at most this many bytes, whose tasks have a paragraph each. */
function proseOf(bytes: number): string {
  let plan = ''
  for (let task = 0; ; task++) {
    const heading = task % 50 === 0 ? `## Part ${task}\n\n` : ''
    const body = Array.from({ length: 50 }, (_, word) => wordOf((task * 50 + word) % 5000))
    const item = `${heading}- [ ] Handle the ${wordOf(task)} case\n\n  ${body.join(' ')}\n\n`
    if (plan.length + item.length > bytes) return plan
    plan += item
  }
}
