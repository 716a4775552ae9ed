// The demo's agent. Like any program under `pleach work --ready`, it gets its prompt on standard
// input, changes the files of the folder that it runs in, and prints its report.
import { execFileSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { text } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { getsStuck, moveFor } from './moves.mjs'
import { PLEACH } from './pleach.mjs'

const STUCK_SECONDS = 180

const prompt = await text(process.stdin)
const { files, ask, report } = moveFor(prompt)

// Made up, from the prompt's length. A real agent would give what its model's API told it.
const usage = { input_tokens: 9 * prompt.length, output_tokens: prompt.length }
writeFileSync(
  process.env.PLEACH_USAGE_FILE,
  JSON.stringify({ ...usage, cost_usd: prompt.length / 20_000 }),
)

if (process.argv.includes('--gets-stuck') && getsStuck(prompt)) {
  for (let tries = 1; tries <= STUCK_SECONDS; tries++) {
    console.error(`Looking for a better first sentence (try ${tries})`)
    await sleep(1000)
  }
}

for (const [path, content] of Object.entries(files)) {
  console.error(`Writing ${path}`)
  writeFileSync(path, path === 'index.mjs' ? withExportsOf(path, content) : content)
  // Only so that a person can follow the lanes.
  await sleep(Number(process.env.DEMO_PAUSE_MS ?? 0))
}

if (ask) {
  const choices = ask.choices.flatMap((choice) => ['--choice', choice])
  execFileSync(process.execPath, [PLEACH, 'ask', ask.question, ...choices])
}

console.log(report)

/** What other tasks have exported stays. */
function withExportsOf(path, content) {
  const exportsIn = (code) => code.match(/^export .*\n/gm) ?? []
  return [...new Set([...exportsIn(readFileSync(path, 'utf8')), ...exportsIn(content)])]
    .sort(
      (a, b) => Number(a.includes(' from ')) - Number(b.includes(' from ')) || a.localeCompare(b),
    )
    .join('')
}
