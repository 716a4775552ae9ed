import type { EditedPlan } from './plan-files.js'

/** Four numbers from which an edit takes its kind, its items and its value. */
export type Throw = readonly [number, number, number, number]

// Each W becomes a word of its own.
const TEXTS = [
  ['W', 'W W', 'W', '1. W', 'W\nW', 'W\n\nW W', 'W\n\n- W\n- W', '```\nW\n```', '[x] W', '# W'],
  ['W #', ' W ', 'We\u0301', 'W\r\nW', 'W <!-- pleach {"x"} -->', 'W (after T1)', 'W [g]', '> W'],
].flat()

/** Changes the plan as a tree might have changed, and gives the items that it touched. */
export function editPlan(plan: EditedPlan, throws: readonly Throw[]): Set<object> {
  const touched = new Set<object>()
  let count = 0
  const fresh = (pick: number) => TEXTS[pick % TEXTS.length].replaceAll('W', () => `n${count++}n`)

  for (const [kind, first, second, pick] of throws) {
    const all = plan.all().filter(({ origin }) => !origin)
    const node = all[first % all.length]
    const other = all[second % (all.length + 1)]
    const branch = node ? [node, ...plan.all(node)] : []
    const at = pick % ((other ?? plan.top).children.length + 1)
    const add = () => {
      touched.add(plan.add(fresh(first), other, at, { note: pick % 5 === 0 }))
      // A table or a paragraph has to become an item to have children.
      if (other?.note) touched.add(other)
    }
    const set = (values: object) => touched.add(Object.assign(node, values))
    const hasNoWaits = () => all.every(({ blockers }) => blockers.length === 0)

    const edits = [
      add,
      add,
      () => set({ done: !node.done }),
      () => set({ text: fresh(pick) }),
      () => set({ text: node.text.replace(/\w\d+\b/, () => `n${count++}n`) }),
      () =>
        set(
          [{ priority: pick % 5 }, { tags: ['a b'] }, { tags: [] }, { hold: 'a --> b' }][
            second % 4
          ],
        ),
      () => set([{ archived: !node.archived }, { note: !node.note }, { hold: '' }][second % 3]),
      () => {
        // Waits close no cycle while all are for earlier items that are no ancestors.
        const isEarlier = (one, waiter) => all.indexOf(one) < all.indexOf(waiter)
        const allLookBack = all.every((one) =>
          one.blockers.every((blocker) => isEarlier(blocker, one)),
        )
        const canWait =
          other && allLookBack && isEarlier(other, node) && !plan.all(other).includes(node)
        set({ blockers: canWait ? [other] : [] })
      },
      () => {
        if (branch.includes(other) || !hasNoWaits()) return
        plan.move(node, other, at)
        for (const moved of branch) touched.add(moved)
      },
      () => plan.remove(node),
    ]
    if (node) edits[kind % edits.length]()
    else add()
  }
  return touched
}
