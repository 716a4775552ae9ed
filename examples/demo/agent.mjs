// The demo's agent. Like any program under `pleach work --ready`, it gets its prompt on standard
// input, changes the files of the folder that it runs in, and prints its report.
import { execFileSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { text } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { moveFor } from './moves.mjs'
import { PLEACH } from './pleach.mjs'

const { files, ask, report } = moveFor(await text(process.stdin))

for (const [path, content] of Object.entries(files)) {
  console.error(`Writing ${path}`)
  writeFileSync(path, content)
  // Only so that a person can follow the lanes.
  await sleep(Number(process.env.DEMO_PAUSE_MS ?? 0))
}

if (ask) {
  const choices = ask.choices.flatMap((choice) => ['--choice', choice])
  execFileSync(process.execPath, [PLEACH, 'ask', ask.question, ...choices])
}

console.log(report)
