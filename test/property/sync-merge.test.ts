import { expect, test } from 'vitest'
import { mergeMoves } from '../../src/domain/sync/merge/merge-moves.js'
import { seededDice, times } from '../support/fuzz-dice.js'
import { MergedPlan } from '../support/merged-plan.js'
import { EditedPlan, planFile } from '../support/plan-files.js'

const START = '- [ ] n1\n  - [ ] n2\n  - [ ] n3\n- [ ] n4\n  - [ ] n5\n- [ ] n6\n- [ ] n7\n'
const OPTIONS = [{}, {}, {}, {}, { take: 'file' }, { take: 'tree' }, { prune: true }]

/** Both sides are trees of nodes, so the same edits serve for both. */
function edit(dice, side, remove, newName: () => string): void {
  const node = dice.pick(side.all())
  const parent = dice.pick([side.top, node?.parent ?? side.top, dice.pick(side.all()) ?? side.top])
  const at = dice.below(parent.children.length + 1)
  const move = () => [node, ...side.all(node)].includes(parent) || side.move(node, parent, at)
  const add = () => side.add(newName(), parent, at)
  if (!node) return void add()

  dice.pick([
    add,
    move,
    move,
    move,
    () => remove(node),
    () => (node.done = !node.done),
    () => {
      const others = side
        .all()
        .filter((other) => other.parent === node.parent && other.text < node.text)
      node.blockers = others.filter(() => dice.chance(0.4)).map((other) => other.id ?? other)
    },
    () => (node.priority = dice.below(3)),
    () => (node.archived = !node.archived),
    () => (node.tags = ['a', 'b'].filter(() => dice.chance(0.5))),
  ])()
}

const said = (side, nodes = side.all()) =>
  nodes.map(({ text, parent, done, priority, tags, archived }) =>
    JSON.stringify([text, parent.text, done, priority, tags, archived]),
  )

test('whatever is edited and asked for, a sync settles at once, and names all that still differs', async () => {
  for (let seed = 1; seed <= times(30); seed++) {
    const dice = seededDice(seed)
    const plan = await MergedPlan.of(START, { inOrder: dice.chance(0.3) })
    const versions = [START]
    const log = [`seed ${seed}`]
    let names = 7
    const newName = () => `n${++names}`
    const takeOut = (node) => plan.takeOut(node, dice.pick(['trashed', 'moved_out']))

    try {
      for (let round = 0; round < 6; round++) {
        const since = dice.chance(0.2) ? dice.pick(versions) : undefined
        const lines = new EditedPlan(await planFile(since ?? plan.text))
        for (let n = dice.below(3); n > 0; n--)
          edit(dice, lines, (one) => lines.remove(one), newName)
        for (let n = dice.below(3); n > 0; n--) edit(dice, plan, takeOut, newName)
        plan.text = (await lines.file.rewrite(lines.wanted())).file.text

        const options = { ...dice.pick(OPTIONS), since: dice.chance(0.5) ? since : undefined }
        const isLost = dice.chance(0.15)
        log.push(
          `${JSON.stringify({ ...options, isLost })}\n${said(plan).join('\n')}\n${plan.text}`,
        )
        if (isLost) {
          await plan.ask(options)
          continue
        }

        const { conflicts, again } = await plan.settle(options)
        versions.push(plan.text)
        const open = [...again.conflicts, ...again.held]
        expect(again.conflicts.map(({ id }) => id)).toEqual(
          expect.arrayContaining(conflicts.map(({ id }) => id)),
        )
        if (options.take) expect(again.conflicts).toEqual([])
        if (open.length > 0) continue

        const file = new EditedPlan(await planFile(plan.text))
        const isIn = (side) => (node) => side.all().some(({ text }) => text === node.text)
        const isLive = (node) => !node || (!node.archived && isLive(node.parent))
        expect(
          said(
            plan,
            plan.all().filter((node) => isLive(node) || isIn(file)(node)),
          ),
        ).toEqual(
          said(
            file,
            file.all().filter((node) => isLive(node) || isIn(plan)(node)),
          ),
        )
      }
    } catch (error) {
      error.message += `\n${log.join('\n')}`
      throw error
    }
  }
})

test('merged moves keep every item once, and are the same whichever side made which', () => {
  const dice = seededDice()
  const base = [1, 2, 3, 4, 5, 6, 7]
  const moved = () => {
    const id = dice.pick(base)
    return base.filter((other) => other !== id).toSpliced(dice.below(base.length), 0, id)
  }

  for (let round = 0; round < times(2000); round++) {
    const [one, other] = [moved(), moved()]
    const merged = mergeMoves(base, one, other)
    expect(merged).toEqual(mergeMoves(base, other, one))
    if (merged) expect(merged.toSorted((a, b) => a - b)).toEqual(base)
  }
})
