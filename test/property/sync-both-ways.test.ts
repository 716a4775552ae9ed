import { expect, test } from 'vitest'
import { forRandomPlans } from './sync-model.js'
import { factsOfText } from './sync-text.js'

test('a first sync leaves the file alone, and makes the tree that an import makes', () =>
  forRandomPlans(30, async (story) => {
    const clone = await story.clone()

    expect(clone.text).toBe(story.plan)
    await clone.expectAgreement()
  }))

test('edits go both ways, and each item keeps its Creative', () =>
  forRandomPlans(40, async (story) => {
    const clone = await story.clone()
    for (let round = 0; round < 3; round++) {
      const edits = await clone.editApart()
      const file = factsOfText(clone.text)
      const { conflicts, held } = await clone.syncAndConfirm()

      expect([...conflicts, ...held]).toEqual([])
      await clone.expectMerged(edits, file)
      await clone.expectAgreement()
    }
  }))
