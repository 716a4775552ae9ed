import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { discover } from '../src/adapters/services/skill-folders/index.js'
import { failsafeYaml } from '../src/adapters/services/yaml/index.js'
import { neighboursOf } from '../src/domain/skills/novelty.js'
import { interleave, type Row, rowOf } from './measure.js'
import { seededPleach } from './rivals/pleach.js'
import { folder } from './stores.js'

const SYLLABLES = 're view de ploy test ing con fig ur mi gra tion sch ema lo cal build'.split(' ')

/** 25 words and about 190 characters, from some 5,000 words of which a few are common. */
function descriptionOf(seed: number): string {
  let state = seed + 1
  const words = Array.from({ length: 25 }, () => {
    state = (state * 48_271) % 2_147_483_647
    const rank = Math.floor(5000 ** ((state % 10_007) / 10_007))
    return Array.from(rank.toString(17), (digit) => SYLLABLES[parseInt(digit, 17)]).join('')
  })
  return `Use when ${words.join(' ')}.`
}

export async function* skillRows(): AsyncGenerator<Row> {
  yield await discoveryRow()
  yield await noveltyRow()
}

/**
 * One side walks the folders, reads and parses each file, and lists its assets. The other lists
 * the top folder and reads each `SKILL.md` as text. Headers are plain lines, and bodies 4 kB.
 */
async function discoveryRow(): Promise<Row> {
  const dir = join(folder, 'skills')
  const body = 'Run the checks, and read what they print.\n'.repeat(100)
  for (let at = 0; at < 1000; at++) {
    const name = `skill-${at}`
    mkdirSync(join(dir, name), { recursive: true })
    writeFileSync(
      join(dir, name, 'SKILL.md'),
      `---\nname: ${name}\ndescription: ${descriptionOf(at)}\n---\n\n${body}`,
    )
  }
  const timings = await interleave(
    async () => assert.equal((await discover(dir, { yaml: failsafeYaml })).skills.length, 1000),
    () => readdirSync(dir).map((name) => readFileSync(join(dir, name, 'SKILL.md'), 'utf8')),
    20,
  )
  return rowOf('Skills', 'Discover 1,000, against reading their files', timings, 3)
}

async function noveltyRow(): Promise<Row> {
  const skills = Array.from({ length: 1000 }, (_, at) => ({
    name: `skill-${at}`,
    description: descriptionOf(at),
  }))
  const { ready } = await seededPleach(100)
  assert(ready)
  const timings = await interleave(
    () => assert.equal(neighboursOf(descriptionOf(7), skills).likely[0], 'skill-7'),
    () => execFileSync(ready.command, ready.args, { cwd: ready.cwd, env: ready.env }),
    15,
  )
  return rowOf('Skills', 'Check a draft against 1,000 skills, against `pleach ready`', timings, 1)
}
