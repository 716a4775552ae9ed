import fc from 'fast-check'
import { expect, test } from 'vitest'
import { treeWorkspace } from '../support/creative-calls.js'
import { times } from '../support/fuzz-dice.js'
import { undelete } from '../support/work-team.js'
import { pick, picked } from './tree-model.js'

const rows = fc.array(fc.record({ parent: pick, isFirst: fc.boolean(), isDone: fc.boolean() }), {
  minLength: 3,
  maxLength: 16,
  size: 'max',
})

async function plant(w, wanted) {
  const ids: number[] = []
  for (const [at, { parent, isFirst, isDone }] of wanted.entries()) {
    const near = picked([0, ...ids], parent)
    const place = isFirst && near ? { before_id: near } : { parent_id: near }
    ids.push((await w.create({ description: `R${at}`, progress: Number(isDone), ...place })).id)
  }
  return ids
}

function expectAllComesBack(subtree, numRuns) {
  const steps = fc.array(
    fc.record({ isDelete: fc.constantFrom(true, true, false), at: pick, subtree }),
    { maxLength: 24, size: 'max' },
  )
  const property = fc.asyncProperty(
    rows,
    steps,
    fc.infiniteStream(pick),
    async (wanted, script, picks) => {
      const w = await treeWorkspace()
      const ids = await plant(w, wanted)
      const shape = await w.shape()
      const inTree = async () => (await w.shape()).match(/\d+/g)?.map((at) => ids[Number(at)]) ?? []
      const inTrash = async () => {
        const there = await inTree()
        return ids.filter((id) => !there.includes(id))
      }

      for (const { isDelete, at, ...how } of script) {
        const id = picked(isDelete ? await inTree() : await inTrash(), at)
        if (id) await (isDelete ? w.batch({ action: 'delete', id, ...how }) : undelete(w, id))
      }
      for (let left = await inTrash(); left.length > 0; left = await inTrash())
        await undelete(w, picked(left, picks.next().value))

      expect(await w.shape()).toBe(shape)
      expect((await w.call('creative_trash')).creatives).toEqual([])
      expect((await w.call('doctor')).problems).toEqual([])
    },
  )
  return fc.assert(property, { seed: 1, numRuns: times(numRuns) })
}

test('rows deleted one by one come back under their parents and in order, in any order', () =>
  expectAllComesBack(fc.constant(false), 80))

test('so do subtrees and their branches, among rows deleted one by one', () =>
  expectAllComesBack(fc.boolean(), 80))
