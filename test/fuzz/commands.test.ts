import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { expect, test } from 'vitest'
import { MemoryStore } from '../../src/adapters/stores/memory/index.js'
import { PostgresStore } from '../../src/adapters/stores/postgres/index.js'
import { skillFolders } from '../../src/adapters/services/skill-folders/index.js'
import { SqliteStore } from '../../src/adapters/stores/sqlite/index.js'
import { numberEvents } from '../../src/domain/core/index.js'
import { COMMANDS } from '../../src/domain/workspace/catalog.js'
import { fullTeam } from '../support/full-workspace.js'
import { argumentMaker, mutateCursor } from '../support/fuzz-arguments.js'
import { faultLog, mutateJson, seededDice, times } from '../support/fuzz-dice.js'
import { tour } from '../support/fuzz-tour.js'
import { restoredWorkspace, sealedOff, settle } from '../support/fuzz-workspace.js'
import { tempPool, tempSchema } from '../support/postgres.js'
import { candidateText, projectInMemory } from '../support/skill-drafts.js'
import { callFault, callsIn } from '../support/suggested-calls.js'
import { dump, tempFolder } from '../support/workspace.js'

/** `PLEACH_FUZZ_STORE` names another than the first. */
const newStore = {
  memory: () => new MemoryStore(),
  sqlite: () => new SqliteStore({ path: join(tempFolder(), 'store.db') }),
  postgres: () => new PostgresStore({ pool: tempPool({ max: 3 }), schema: tempSchema() }),
}[process.env.PLEACH_FUZZ_STORE ?? 'memory']

/** These refusals record something: the parked call, and the run. */
const RECORDED = ['approval_required', 'run_failed']

async function worlds(round) {
  const store = newStore()
  const disk = projectInMemory()
  const { fs, project, served, held } = disk
  disk.write(`${served}/deploy/SKILL.md`, candidateText('Tag it.', ''))
  for (const name of ['fresh', 'spare', 'weak'])
    disk.write(`${held}/${name}/SKILL.md`, candidateText().replace(/deploy|Ship a release/g, name))
  const options = {
    ...sealedOff(),
    store,
    ...(round % 2 === 0 && { skills: skillFolders({ fs, project }) }),
  }
  if (round % 3 === 2) {
    const { owner, bot } = await fullTeam(options)
    return { store, owner, agent: bot, isRestored: false }
  }
  const owner = await restoredWorkspace(options)
  return { store, owner, agent: owner.as('builder'), isRestored: true }
}

test('every command answers or refuses cleanly, suggests sound calls, and changes nothing by a refusal', async () => {
  const dice = seededDice()
  const faults = faultLog()
  const answered = new Set()

  for (let round = 0; round < times(3); round++) {
    const { store, owner, agent, isRestored } = await worlds(round)
    await owner.call('actor_add', { name: 'reader', kind: 'person', access: 'read' })
    const asOwner = { who: 'owner', caller: owner }
    const asAgent = { who: 'agent', caller: agent }
    const callers = [
      ...Array(5).fill(asOwner),
      ...Array(3).fill(asAgent),
      { who: 'reader', caller: owner.as('reader') },
      { who: 'read token', caller: owner, readOnly: true },
    ]
    const { argumentsFor, hear } = argumentMaker(dice)
    // Any reader numbers the new events, which changes nothing that a caller can see.
    const rows = () => numberEvents(store).then(() => dump(store))
    let before = await rows()

    async function call(name, args, { who, caller, readOnly }) {
      const given = { who, name, args }
      // Every wait ends at once, and one that has ended would be given no turn.
      const stays =
        ['task_next', 'attempt_next'].includes(name) && !args?.wait && typeof args !== 'string'
      const options = { readOnly, waitSignal: stays ? undefined : AbortSignal.abort() }
      const { answer, refusal } = await faults.attempt(given, () =>
        caller.call(name, args, options),
      )
      await settle(store)
      const after = await rows()
      const mayChange = !readOnly && (!refusal || RECORDED.includes(refusal.code))
      if (!mayChange && !isDeepStrictEqual(after, before))
        faults.note(`${name} changed the store: ${refusal?.error}`, given)
      before = after
      if (!refusal) answered.add(name)
      for (const fault of callsIn(refusal ?? answer).flatMap((one) => callFault(one) ?? []))
        faults.note(`${name} suggests ${fault}`, given)
      hear(answer)
      return answer
    }

    // The first round keeps to the samples. Later ones try variants of each before it.
    const sample =
      (by) =>
      async (name, args = {}) => {
        const command = COMMANDS.find((one) => one.name === name)
        let answer
        for (let variant = 0; round > 0 && variant < 2; variant++) {
          const changed = variant ? mutateJson(dice, args) : { ...argumentsFor(command), ...args }
          answer = (await call(name, changed, by)) ?? answer
        }
        return (await call(name, args, by)) ?? answer ?? {}
      }
    if (isRestored) await tour(sample(asOwner), sample(asAgent))

    for (let step = 0; step < 4 * COMMANDS.length; step++) {
      const command =
        step < COMMANDS.length * 2 ? COMMANDS[step % COMMANDS.length] : dice.pick(COMMANDS)
      const [args, by] = [argumentsFor(command), dice.pick(callers)]
      const answer = await call(command.name, args, by)
      const cursor = answer?.next_cursor ?? answer?.topics?.[0]?.next_cursor
      for (let again = 0; cursor && again < 6; again++)
        await call(command.name, { ...args, cursor: mutateCursor(dice, cursor) }, by)
    }
    // So that reaching a command does not hang on the seed.
    for (const command of round === 0 ? COMMANDS : []) {
      for (let tries = 0; tries < 200 && !answered.has(command.name); tries++)
        await call(command.name, argumentsFor(command), tries % 4 ? asOwner : asAgent)
    }
    const { answer } = await faults.attempt('doctor', () => owner.call('doctor'))
    for (const { table, problem } of answer?.problems ?? [])
      faults.note(`${table}: ${problem}`, round)
    await owner.close()
  }

  expect.soft(faults.list().join('\n')).toBe('')
  // One that stays unanswered needs a sound call in test/support/fuzz-tour.ts.
  const names = COMMANDS.map(({ name }) => name)
  expect(names.filter((name) => !answered.has(name))).toEqual([])
})
