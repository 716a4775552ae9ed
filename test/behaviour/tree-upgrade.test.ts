import { readFileSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { allNodes } from '../support/creative-calls.js'
import { testWorkspace } from '../support/workspace.js'

// Release 1 wrote this backup. Its tree, before anything was archived, deleted or moved:
//   Noted(Done Note(UnderNote)) AfterNoted DeletedAfterNoted
//   Tidied(Finished) Linking(a link to Finished) AfterTidied Cancelled(Dropped)
//   A(B(C D) E Moved) Elsewhere
// Finished and Dropped were archived. B, D and A were deleted, and Moved was put under Elsewhere.
const BACKUP = readFileSync('test/support/format-1-tree.jsonl', 'utf8')

async function upgraded() {
  const w = await testWorkspace()
  await w.restore(() => [BACKUP])
  return {
    call: w.call,
    node: async (title) => {
      const { creatives } = await w.call('creative_retrieval_service', { format: 'json', level: 9 })
      return allNodes(creatives).find(({ description }) => description === title)
    },
    undelete: async (title) => {
      const { creatives } = await w.call('creative_trash')
      await w.call('creative_undelete', { id: creatives.find((one) => one.title === title).id })
    },
  }
}

describe('a tree of format 1', () => {
  it('is rolled up by the rules for notes and archived work, in the trash too', async () => {
    const { call, node, undelete } = await upgraded()
    expect((await call('doctor')).problems).toEqual([])
    for (const [title, progress] of Object.entries({ Noted: 0.5, Tidied: 1, Linking: 1 }))
      expect((await node(title)).progress, title).toBe(progress)

    await undelete('DeletedAfterNoted')
    const ready = (await call('creative_ready')).creatives.map(({ title }) => title)
    expect(ready).toEqual(['UnderNote', 'AfterTidied', 'Cancelled', 'C', 'E', 'Moved'])
  })

  it.each(['ABD', 'DBA', 'BAD', 'DAB'])(
    'gets its deleted rows back in the order %s',
    async (order) => {
      const { call, node, undelete } = await upgraded()
      for (const title of order) await undelete(title)

      const under = async (title) => (await node(title)).children.map((one) => one.description)
      expect([await under('A'), await under('B')]).toEqual([
        ['B', 'E'],
        ['C', 'D'],
      ])
      expect((await call('doctor')).problems).toEqual([])
    },
  )
})
