import { actorsById, isTrashed } from '../../access/index.js'
import { firstFew, quoted, type Scope } from '../../core/index.js'
import {
  type Creative,
  isFinished,
  isLeaf,
  isLink,
  isStopped,
  loadHolders,
  lostFinishedWork,
  see,
  seeTrashed,
  type WorkingSet,
} from '../../tree/index.js'

const MOST_LISTED = 20
const MOST_NAMED = 3

/** How many there are, and the ids of the first twenty. */
export interface Some {
  readonly count: number
  readonly ids: readonly number[]
}

const LEADS = {
  moved_up: 'Moved up',
  unblocked: 'Unblocked',
  emptied: 'Left with no tasks, and so open as a task itself',
  finished: 'Done, since no open work is left',
  claims_ended: 'Claims ended',
  links_deleted: 'Links deleted with it',
} as const

type Kind = keyof typeof LEADS

/** What else a delete changed, as far as the caller may read it. A kind with none is left out. */
export type Freed = Partial<Record<Kind, Some>>

interface Named {
  readonly id: number
  readonly label: string
}

/** Call it after the save. `warnings` says the same as `freed`, in words. */
export async function freedBy(
  set: WorkingSet,
  deleted: ReadonlySet<number>,
): Promise<{ freed: Freed; warnings: string[] }> {
  const freed: Freed = {}
  const warnings: string[] = []
  const report = (kind: Kind, all: readonly Named[]): void => {
    if (all.length === 0) return
    freed[kind] = { count: all.length, ids: all.slice(0, MOST_LISTED).map(({ id }) => id) }
    warnings.push(sentence(LEADS[kind], all))
  }

  const { scope } = set
  const changes = set.all().map((row) => ({ row, was: set.before(row) ?? row }))
  const where = (test: (row: Creative, was: Creative) => boolean) =>
    changes.filter(({ row, was }) => test(row, was)).map(({ row }) => row)

  const raised = where((row, was) => row.parent_id !== was.parent_id)
  const unblocked = where((row, was) => isOpen(row) && isStopped(was) && !isStopped(row))
  const emptied = where((row, was) => isOpen(row) && !isLeaf(was) && isLeaf(row))
  const finished = where((row, was) => isOpen(was) && row.progress === 1)
  const links = where((row, was) => isTrashed(row) && !isTrashed(was) && !deleted.has(row.id))
  const open = changes.map(({ was }) => was).filter((was) => deleted.has(was.id) && isOpen(was))

  report('moved_up', await readable(scope, raised))
  report('unblocked', await readable(scope, unblocked))
  report('emptied', await readable(scope, emptied))
  report('finished', await readable(scope, finished))
  report('claims_ended', await held(scope, open))
  report(
    'links_deleted',
    (await seeTrashed(scope, links)).map(({ creative: { id } }) => ({ id, label: `[${id}]` })),
  )
  return { freed, warnings }
}

/** For a move that took the last task out of a finished group. Call it after the save. */
export async function reopenedWarnings(set: WorkingSet): Promise<string[]> {
  const reopened = set.all().filter((row) => isOpen(row) && lostFinishedWork(set.before(row), row))
  const named = await readable(set.scope, reopened)
  if (named.length === 0) return []
  return [`${sentence(LEADS.emptied, named)} Complete or archive it if nothing is left to do.`]
}

function isOpen(row: Creative): boolean {
  return !isFinished(row) && !isLink(row)
}

async function readable(scope: Scope, rows: readonly Creative[]): Promise<Named[]> {
  return (await see(scope, rows)).map(({ node: { id }, content }) => ({
    id,
    label: `[${id}] ${quoted(content.title)}`,
  }))
}

async function held(scope: Scope, rows: readonly Creative[]): Promise<Named[]> {
  const holderOf = await loadHolders(scope, rows)
  const holders = await actorsById(scope.tx, rows.map(holderOf))
  return rows.flatMap((row) => {
    const name = holders.get(holderOf(row))?.name
    return name ? { id: row.id, label: `[${row.id}] ${quoted(row.title)} (${name})` } : []
  })
}

function sentence(lead: string, all: readonly Named[]): string {
  const labels = all.map(({ label }) => label)
  return `${lead}: ${firstFew(labels, MOST_NAMED)}.`
}
