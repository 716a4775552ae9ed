import { PleachError } from '../../ports/index.js'
import { byId, quoted, type Scope } from '../core/index.js'
import { type PlanFile, readPlanFile, refuseMarkers } from '../planning/index.js'
import { requireSeen } from '../tree/index.js'
import { identify } from './merge/index.js'
import { isOfRepository, seeTies, tieAround } from './ties/find.js'
import { footingOf } from './ties/footing.js'
import { baseOf, loadTie } from './ties/stored.js'
import type { Tie } from './ties/tables.js'
import { loadPlanTree } from './tree-side.js'

interface TickInput {
  readonly id: number
  readonly repository?: string | undefined
  readonly markdown?: string | undefined
}

export interface Ticked {
  /** The path of the tied file. */
  readonly file: string
  /** Only if a text was given, and the box was open there. */
  readonly markdown?: string
}

export async function tickTask(scope: Scope, input: TickInput): Promise<Ticked> {
  const tie = await requireTie(scope, input)
  if (input.markdown === undefined) return { file: tie.file }

  refuseMarkers(input.markdown)
  const reading = { allTasks: tie.all_tasks, inOrder: tie.in_order }
  const plan = await readPlanFile(scope.services, input.markdown, reading)
  const index = await indexOf(scope, tie, plan, input.id)
  if (plan.items[index]?.values.done) return { file: tie.file }

  const { file, unwritten } = await plan.rewrite(
    plan.items.map((item, from) => ({
      ...item,
      from,
      values: from === index ? { ...item.values, done: true } : item.values,
    })),
  )
  if (unwritten[0])
    throw new PleachError(
      'invalid',
      `Its line in ${quoted(tie.file)} takes no tick. ${unwritten[0].why}`,
    )
  return { file: tie.file, markdown: file.text }
}

async function requireTie(scope: Scope, { id, repository }: TickInput): Promise<Tie> {
  const tie = await tieAround(scope.tx, (await requireSeen(scope, id)).node)
  const [seen] = await seeTies(scope, tie && isOfRepository(tie, repository) ? [tie] : [])
  if (seen) return seen.tie
  throw new PleachError(
    'not_found',
    `Creative ${id} is in no plan that is tied to a file of this repository. pleach sync FILE ties one.`,
  )
}

/** The item of the file that a sync would take for this task. */
async function indexOf(scope: Scope, tie: Tie, file: PlanFile, id: number): Promise<number> {
  const stored = await loadTie(scope.tx, tie)
  const base = baseOf(stored)
  const rows = byId(base.items)
  const { side } = await loadPlanTree(scope, await footingOf(scope, stored), tie.id, [
    ...rows.keys(),
  ])
  const { ids, doubts } = identify(
    { file, tree: side, base, options: {} },
    { rows, creatives: byId(side.items) },
  )
  if (ids.includes(id)) return ids.indexOf(id)

  const isInDoubt = [...doubts.values()].some(({ candidates }) => candidates.includes(id))
  throw new PleachError(
    'not_found',
    `${quoted(tie.file)} has no line ${isInDoubt ? 'that is surely this task' : 'for it'} in this version. Sync the file to bring it up to date.`,
  )
}
