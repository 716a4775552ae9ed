import { spawnSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { write } from '../support/git-project.js'
import { dump, tempFolder } from '../support/workspace.js'
import { PLAIN } from './sync-edits.js'
import { forRandomPlans, shapeOf } from './sync-model.js'
import { factsOfText } from './sync-text.js'

/** What git makes of the two texts, with its markers where it cannot merge them. */
function gitMerge(folder, dice, files) {
  write(folder, files)
  const style = dice.pick([[], [], ['--diff3'], ['--zdiff3']])
  const args = ['merge-file', '-p', ...style, 'ours', 'base', 'theirs']
  const { status, stdout, stderr } = spawnSync('git', args, { cwd: folder, encoding: 'utf8' })
  if (status === null || status > 127) throw new Error(`git merge-file failed: ${stderr}`)
  return stdout
}

/** Each clone edits both its sides, and syncs. */
async function editEach(clones, kinds, taken?) {
  for (const clone of clones) {
    const { dice } = clone.story
    await clone.edit('tree', kinds, dice.below(3), taken)
    await clone.edit('file', kinds, dice.below(3), taken)
    await clone.syncAndConfirm()
  }
}

/**
 * Plain markers do not show whether one side added a line or the other deleted it, so they may be
 * refused until the version from which both began is given, as the terminal gives it.
 */
async function syncMerged(clone, base) {
  const isPlain = !clone.text.includes('|||||||')
  const withBase = () => clone.syncAndConfirm({ ancestor: base })
  if (clone.story.dice.chance(0.5)) return withBase()

  return clone.syncAndConfirm().catch((error) => {
    if (isPlain && error.message.includes('If both only added')) return withBase()
    throw error
  })
}

/** The one who merged pushes, and the other pulls. */
async function expectSamePlan(merger, other) {
  other.text = merger.text
  const { conflicts, held } = await other.syncAndConfirm()

  expect([...conflicts, ...held]).toEqual([])
  expect(other.text, 'the pulled file').toBe(merger.text)
  expect(shapeOf(await other.nodes()), 'the two trees').toEqual(shapeOf(await merger.nodes()))
}

const idsOf = async (clone) =>
  Object.fromEntries((await clone.nodes()).filter((n) => n.name).map((n) => [n.name, n.id]))

test('clones that only tick and add end with the same plan, which has every tick and item', async () => {
  const folder = tempFolder()
  let resolved = 0

  await forRandomPlans(30, async (story) => {
    const clones = [await story.clone(), await story.clone()]
    for (let round = 0; round < 2; round++) {
      const [merger, other] = story.dice.chance(0.5) ? clones : clones.toReversed()
      const base = merger.text
      await editEach(clones, ['tick', 'tick', 'add'])
      const sides = clones.flatMap(({ text }) => factsOfText(text))
      const ids = await Promise.all(clones.map(idsOf))

      merger.text = gitMerge(folder, story.dice, { base, ours: merger.text, theirs: other.text })
      if (merger.text.includes('<<<<<<<')) resolved++
      const { conflicts, held } = await syncMerged(merger, base)
      expect([...conflicts, ...held]).toEqual([])
      await expectSamePlan(merger, other)

      const merged = factsOfText(merger.text)
      const place = ({ name, parent }) => `${name} under ${parent}`
      expect(merged.map(place).sort()).toEqual([...new Set(sides.map(place))].sort())
      for (const { name, done } of merged.filter((one) => one.done !== undefined))
        expect(done, name).toBe(sides.some((one) => one.name === name && one.done === true))
      expect(await Promise.all(clones.map(idsOf))).toMatchObject(ids)
    }
  })
  expect(resolved).toBeGreaterThan(0)
})

test('after any other edits they end with the same plan too, or the markers are refused by line', async () => {
  const folder = tempFolder()

  await forRandomPlans(40, async (story) => {
    const clones = [await story.clone(), await story.clone()]
    const [merger, other] = clones
    await editEach(clones, PLAIN, new Set())
    const ids = await Promise.all(clones.map(idsOf))

    const files = { base: story.plan, ours: merger.text, theirs: other.text }
    const text = (merger.text = gitMerge(folder, story.dice, files))
    const rows = await dump(merger.store)
    const refusal = await merger.sync().then(
      () => undefined,
      (error) => error,
    )

    if (refusal) {
      const lines = text.split('\n')
      const line = Number(/lines? (\d+)/i.exec(refusal.message)?.[1])
      const opened = lines.slice(0, line).findLastIndex((one) => one.includes('<<<<<<<'))
      const closed = lines.findIndex((one, at) => at > opened && one.startsWith('>>>>>>>'))
      expect(opened >= 0 && line <= closed + 1, refusal.message).toBe(true)
      expect(await dump(merger.store)).toEqual(rows)
      return
    }
    expect(merger.text).not.toMatch(/^([<=>|])\1{6}/m)
    await expectSamePlan(merger, other)
    expect(await Promise.all(clones.map(idsOf))).toMatchObject(ids)
  })
})
