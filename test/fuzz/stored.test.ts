import { deepStrictEqual } from 'node:assert'
import { expect, test } from 'vitest'
import { StoreError } from '../../src/ports/index.js'
import { addNote, memoryDisk, textsOf } from '../support/folder-store.js'
import { backupOf } from '../support/full-workspace.js'
import { faultLog, mutateFile, seededDice, times } from '../support/fuzz-dice.js'
import { BACKUP, restoredWorkspace, sealedOff, settle } from '../support/fuzz-workspace.js'
import { runSteps } from '../../src/domain/scripts/runs/runs.js'
import { dump, testWorkspace } from '../support/workspace.js'

test('a backup with faults is refused and leaves the store new, or restores all that it held', async () => {
  const dice = seededDice()
  const faults = faultLog()
  const whole = await backupOf(await restoredWorkspace())
  let workspace = await testWorkspace(sealedOff())
  const fresh = await dump(workspace.store)

  for (let round = 0; round < times(80); round++) {
    const text = mutateFile(dice, BACKUP)
    const cut = dice.below(text.length)
    const chunks = [text.slice(0, cut), text.slice(cut)]
    const { refusal } = await faults.attempt(round, () => workspace.restore(() => chunks))
    if (refusal) deepStrictEqual(await dump(workspace.store), fresh)
    else {
      expect(await backupOf(workspace)).toBe(whole)
      workspace = await testWorkspace(sealedOff())
    }
  }
  expect(faults.list().join('\n')).toBe('')
})

test('a damaged journal or table file is refused, or the folder opens and takes writes', async () => {
  const dice = seededDice()
  const faults = faultLog()
  const sample = memoryDisk()
  const first = await sample.open()
  for (const text of ['one', 'two']) await addNote(first, text)
  await first.close()
  const second = await sample.open()
  for (const text of ['three', 'four']) await addNote(second, text)
  const files = sample.files()
  await second.close()

  const outcomes = new Set()
  for (let round = 0; round < times(150); round++) {
    const disk = memoryDisk(files)
    const name = dice.pick(['journal.jsonl', 'journal.jsonl', 'tables/notes.jsonl'])
    disk.edit(name, (text) => mutateFile(dice, text))
    const use = async () => {
      const store = await disk.open()
      await addNote(store, 'last').finally(() => store.close())
      const again = await disk.open()
      expect(await textsOf(again).finally(() => again.close())).toContain('last')
    }
    const given = disk.files()[`/store/${name}`]
    const { refusal } = await faults.attempt(given, use, (error) => error instanceof StoreError)
    outcomes.add(refusal ? 'refused' : 'opened')
  }
  expect(faults.list().join('\n')).toBe('')
  expect(outcomes.size).toBe(2)
})

test('a run whose journal is damaged still shows, and ends or waits when it is continued', async () => {
  const dice = seededDice()
  const faults = faultLog()
  for (let round = 0; round < times(8); round++) {
    const owner = await restoredWorkspace()
    const column = dice.pick(['method', 'args', 'outcome'])
    const step = await owner.store.write(async (tx) => {
      const text = mutateFile(dice, (await runSteps.getKnown(tx, 1))[column])
      const change = { id: 1, [column]: text.toWellFormed().replaceAll('\0', '') }
      await runSteps.update(tx, [change])
      return change
    })
    const call = (name, args) =>
      faults.attempt(step, () =>
        owner.call(name, { run: 1, ...args }, { waitSignal: AbortSignal.abort() }),
      )
    await call('inspect', { step: 1 })
    await call('continue', { answer: 'Yes' })
    await settle(owner.store)
    expect((await call('history')).answer?.status).toMatch(/succeeded|failed|waiting/)
  }
  expect(faults.list().join('\n')).toBe('')
})
