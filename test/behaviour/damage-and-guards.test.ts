import { expect, test } from 'vitest'
import { defineCommand } from '../../src/composition/index.js'
import { runs } from '../../src/domain/scripts/runs/run-table.js'
import { descriptions } from '../../src/domain/tree/creatives.js'
import { addNote, memoryDisk } from '../support/folder-store.js'
import { restoredWorkspace } from '../support/fuzz-workspace.js'
import { expectRefused } from '../support/topic-team.js'
import { testWorkspace } from '../support/workspace.js'

test('a command that claims only to read cannot write on a read-only connection', async () => {
  const peek = defineCommand({
    name: 'peek',
    description: 'Says that it only reads.',
    input: {},
    kind: 'outside',
    readOnly: true,
    run: (_, outside) =>
      outside.write((scope) => scope.call('creative_create_service', { description: 'In' })),
  })
  const owner = await testWorkspace({ commands: [peek] })
  const call = () => owner.call('peek', {}, { readOnly: true })
  await expectRefused(owner, call, 'forbidden', /peek writes, and this client is read-only/)
  expect(await owner.call('peek')).toHaveProperty('id')
})

test('a row whose JSON is damaged is named in the refusal', async () => {
  const owner = await restoredWorkspace()
  await owner.store.write((tx) => tx.update(runs.schema, [{ id: 1, wait: '{"for' }]))
  const call = () => owner.call('history', { run: 1 })
  await expectRefused(owner, call, 'unavailable', /damaged: row 1 of runs cannot be read/)
})

test('a row that another names, and that is gone, is named in the refusal', async () => {
  const { store } = await testWorkspace()
  await expect(store.read((tx) => descriptions.getKnown(tx, 99))).rejects.toMatchObject({
    kind: 'unavailable',
    message: expect.stringMatching(/damaged: row 99 of descriptions is missing/),
  })
})

test('a backup line whose table is not a name is refused as damage', async () => {
  const owner = await testWorkspace()
  const restore = () => owner.restore(() => ['{"pleach_backup":1}\n{"table":{"toString":1}}\n'])
  await expectRefused(owner, restore, 'invalid', /line 2 cannot be read/)
})

test('a journal record with a line break put into it is refused as broken', async () => {
  const sample = memoryDisk()
  const store = await sample.open()
  await addNote(store, 'one')
  const disk = memoryDisk(sample.files())
  await store.close()
  disk.edit('journal.jsonl', (text) => text.replace('{"table":', '{"table":\n'))
  await expect(disk.open()).rejects.toThrow(/journal.jsonl has a broken record/)
})
