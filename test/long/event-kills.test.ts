import { fork } from 'node:child_process'
import { on, once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { seededDice } from '../support/fuzz-dice.js'
import { POSTGRES, sql, tempPostgresUrl } from '../support/postgres.js'
import { addTask, sandbox } from '../support/program.js'
import { tempFolder } from '../support/workspace.js'

const PROCESS = new URL('../support/event-processes.mjs', import.meta.url)
const WRITERS = Array.from({ length: 8 }, (_, at) => `writer${at}`)
const ROUNDS = 12

function start(...args) {
  const child = fork(PROCESS, args.map(String), { execArgv: [] })
  onTestFinished(() => void child.kill())
  return child
}

/** Runs a reader, and kills it at the first event for which that is due. */
async function readUntil(url, file, isDue) {
  const reader = start('read', url, file)
  const ended = once(reader, 'exit')
  for await (const [seq] of on(reader, 'message', { close: ['exit'] })) if (await isDue(seq)) break
  reader.kill('SIGKILL')
  expect(await ended).toEqual([null, 'SIGKILL'])
}

test.skipIf(!POSTGRES)(
  'a reader that is killed at random misses nothing that eight processes write',
  { timeout: 400_000 },
  async () => {
    const url = tempPostgresUrl()
    const workspace = await sandbox().library(url)
    for (const name of WRITERS) await workspace.call('actor_add', { name, kind: 'agent' })
    const root = await addTask(workspace)
    const file = join(tempFolder(), 'mirror.jsonl')
    writeFileSync(file, '')

    let last
    const writing = Promise.all(
      WRITERS.map((name) => once(start('write', url, name, root, ROUNDS), 'exit')),
    ).then(async (exits) => {
      last = await addTask(workspace)
      return exits
    })

    const lines = () =>
      readFileSync(file, 'utf8')
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line))
    const hasEnded = () =>
      lines().some(({ type, ids }) => type === 'creative.created' && ids[0] === last)
    const dice = seededDice()
    let kills = 0
    for (; !hasEnded(); kills++) {
      let left = 1 + dice.below(120)
      await readUntil(url, file, () => --left === 0 || hasEnded())
    }
    expect(await writing).toEqual(WRITERS.map(() => [0, null]))
    expect(kills).toBeGreaterThan(5)

    const events = lines()
    const log = await workspace.call('event_list', { after: 0, limit: 1000, max_chars: 200_000 })
    expect(log.has_more).toBe(false)
    expect(events.map(({ seq }) => seq)).toEqual(log.events.map(({ seq }) => seq))
    const posted = events.filter(({ type }) => type === 'message.posted').flatMap(({ ids }) => ids)
    expect(new Set(posted).size).toBe(WRITERS.length * ROUNDS * 2)

    // Before the root come the agents' inboxes, which the reader may not see.
    const schema = new URL(url).searchParams.get('schema')
    const stored = await sql(`
      SELECT 'creative ' || id AS key, json_build_object('title', title, 'progress', progress) AS thing
      FROM ${schema}.creatives WHERE id >= ${root} OR owner_id = 1
      UNION ALL
      SELECT 'message ' || id, json_build_object('content', head) FROM ${schema}.messages`)
    const mirror = Object.entries(Object.assign({}, ...events.map(({ things }) => things)))
    expect(Object.fromEntries(mirror.filter(([, thing]) => thing))).toEqual(
      Object.fromEntries(stored.map(({ key, thing }) => [key, thing])),
    )
  },
)
