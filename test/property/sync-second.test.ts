import { expect, test } from 'vitest'
import { dump } from '../support/workspace.js'
import { ANY } from './sync-edits.js'
import { forRandomPlans } from './sync-model.js'

const OPTIONS = [{}, {}, {}, {}, { take: 'file' }, { take: 'tree' }, { prune: true }]

test('a second sync changes nothing, whatever was edited or asked for', () =>
  forRandomPlans(40, async (story) => {
    const { dice } = story
    const clone = await story.clone()
    expect(await clone.sync()).toMatchObject({ in_step: true })

    for (let round = 0; round < 4; round++) {
      if (dice.chance(0.15)) clone.text = dice.pick(clone.versions)
      await clone.edit('tree', ANY, dice.below(5))
      await clone.edit('file', ANY, dice.below(5))
      const first = await clone.sync(dice.pick(OPTIONS))
      const nodes = await clone.nodes()

      const second = await clone.sync()
      expect(second.markdown, 'the file').toBeUndefined()
      expect(await clone.nodes(), 'the tree').toEqual(nodes)
      expect(second.counts).toMatchObject({ tree_changes: 0, file_changes: 0 })
      expect(second.counts.conflicts, 'the conflicts').toBe(first.counts.conflicts)

      // The second one may have noted that the text was saved.
      const rows = await dump(clone.store)
      expect(await clone.sync(), 'the third answer').toEqual(second)
      expect(await dump(clone.store), 'the store').toEqual(rows)
    }
  }))

test('a dry run changes nothing, and gives the text that the sync then gives', () =>
  forRandomPlans(15, async (story) => {
    const clone = await story.clone()
    await clone.edit('tree', ANY, 4)
    await clone.edit('file', ANY, 4)
    const rows = await dump(clone.store)

    const { markdown, counts } = await clone.ask({ dry_run: true })
    expect(await dump(clone.store)).toEqual(rows)

    const real = await clone.sync()
    expect([real.markdown, real.counts]).toEqual([markdown, counts])
  }))
