import { differingFacts, parentOf, TOP } from './facts.js'
import type { Plan } from './item.js'
import { isEditOf } from './result.js'
import { decide } from './verdicts.js'

/** The file takes the tree's value for what the tree refused. A refused new line is nobody else's, and stays. */
export function giveWay(plan: Plan): void {
  for (const edit of plan.options.refused ?? []) {
    const item = plan.items.get(edit.id)
    if (edit.kind === 'create' || !item?.file || !item.planned) continue

    const parent = parentOf(item.tree) ?? TOP
    if (edit.kind === 'move' && parent !== TOP && !plan.items.get(parent)?.wanted) continue
    for (const fact of differingFacts(item.file, item.tree ?? {}))
      if (isEditOf(edit, fact)) decide(item, fact, 'to_file')
  }
}
