import { PleachError } from '../../../ports/index.js'
import { allows, isInbox, loadAccess, requireLevel } from '../../access/index.js'
import { quoted, type Scope, step } from '../../core/index.js'
import type { FileItem } from '../../planning/index.js'
import {
  type Creative,
  creatives,
  descendantsOf,
  refuseInbox,
  requireCreative,
  requireDestination,
  see,
} from '../../tree/index.js'
import type { SyncInput } from '../input.js'
import { compare } from './comparison.js'
import {
  type Resemblance,
  resemblancesOf,
  titleOfItem,
  topsBeside,
  topTitles,
} from './earlier-import.js'
import { isOfRepository, seeTies, tieAround } from './find.js'
import type { Footing } from './footing.js'
import { loadPasts } from './past.js'
import type { Tie } from './tables.js'

/** Where a file that has no tie yet is to stand. */
export interface FirstFooting extends Footing {
  readonly warnings?: readonly string[]
}

export async function firstFooting(
  scope: Scope,
  input: SyncInput,
  items: readonly FileItem[],
): Promise<FirstFooting> {
  if (input.id !== undefined) return footingAt(scope, input.id, items)
  if (items.length === 0) {
    throw new PleachError(
      'invalid',
      `${quoted(input.file)} is not tied yet, and has nothing to import. Check that it is the right file, or give id (--id) to write a subtree out to it.`,
    )
  }

  const alike = await untiedResemblances(scope, input, items)
  const { parent_id } = input
  const near = alike.filter(
    ({ top, isArchived }) =>
      !isArchived && (parent_id === undefined || top.parent_id === parent_id),
  )
  const clear = near.filter(({ isClear }) => isClear)
  const [only] = clear
  if (only && clear.length === 1) return widened(scope, await writable(scope, only), items)
  if (parent_id === undefined && near.length > 0) throw doubtful(input.file, near)

  const { parent } = await requireDestination(scope, { parent_id })
  const warnings = alike
    .slice(0, 1)
    .map(
      ({ top }) => `The tree has tasks of this plan already, at ${named(top)}. This repeats them.`,
    )
  return { ...(await widened(scope, { home: parent, tops: [] }, items)), warnings }
}

/** The Creative may be the file's only top-level item, one of several, or what they all stand under. */
async function footingAt(scope: Scope, id: number, items: readonly FileItem[]): Promise<Footing> {
  const row = await requireCreative(scope, id, 'write')
  refuseInbox(row, 'tied to a file')
  await refuseTied(scope, row)

  const home = await creatives.getOne(scope.tx, row.parent_id)
  const alone: Footing = { home, tops: [row] }
  if (items.length === 0) return alone

  const titles = topTitles(items)
  const below = (await see(scope, await descendantsOf(scope.tx, row))).map(({ node }) => node)
  const atTop = new Set(titles)
  const holdsTops = below.some((one) => one.parent_id === row.id && atTop.has(one.title))
  const isNamed = atTop.has(row.title)
  const under: Footing = { home: row, tops: 'all' }
  if (titles.length > 1) {
    if (holdsTops) return under
    const footing = { home, tops: await topsBeside(scope, row, items) }
    if (!isNamed && !(await isImportedTop(scope, row, footing, items))) return under
    return widened(scope, await writable(scope, footing), items)
  }

  // A heading with other words is still the Creative, if their children are the same.
  const children = new Set(items.filter(({ parent }) => parent === 0).map(titleOfItem))
  const isTheTop =
    isNamed ||
    (!holdsTops &&
      (below.some((one) => one.parent_id === row.id && children.has(one.title)) ||
        (await isImportedTop(scope, row, alone, items))))
  return isTheTop ? alone : under
}

/** Whether it is a top-level item of an import of this file, in other words than the file's. */
async function isImportedTop(
  scope: Scope,
  row: Creative,
  footing: Footing,
  items: readonly FileItem[],
): Promise<boolean> {
  const { partners, fit } = compare(items, await loadPasts(scope, footing))
  const line = items[partners.findIndex((past) => past?.first.id === row.id)]
  return fit !== 'none' && line !== undefined && line.parent === undefined
}

/** Several items that have a parent to themselves keep it, so that what is added there joins the plan. */
async function widened(
  { tx, actor }: Scope,
  footing: Footing & { readonly tops: readonly Creative[] },
  items: readonly FileItem[],
): Promise<Footing> {
  const { home, tops } = footing
  if (!home || isInbox(home) || home.children !== tops.length || topTitles(items).length <= 1)
    return footing

  const level = (await loadAccess(tx, [home], actor)).level(actor, home)
  return allows(level, 'write') && !(await tieAround(tx, home)) ? { home, tops: 'all' } : footing
}

async function writable<Found extends { readonly tops: readonly Creative[] }>(
  scope: Scope,
  found: Found,
): Promise<Found> {
  for (const { node, nodeLevel } of await see(scope, found.tops))
    requireLevel(nodeLevel, 'write', node.id)
  return found
}

/** A subtree that fits clearly and is tied to another path is most likely this file, renamed. */
async function untiedResemblances(
  scope: Scope,
  { file, repository, parent_id }: SyncInput,
  items: readonly FileItem[],
): Promise<Resemblance[]> {
  const untied: Resemblance[] = []
  for (const one of await resemblancesOf(scope, items)) {
    const tie = await tieAround(scope.tx, one.top)
    if (!tie) untied.push(one)
    else if (
      one.isClear &&
      !one.isArchived &&
      parent_id === undefined &&
      isOfRepository(tie, repository)
    ) {
      if ((await seeTies(scope, [tie])).length > 0) throw renamed(file, tie, one.top)
    }
  }
  return untied
}

async function refuseTied(scope: Scope, row: Creative): Promise<void> {
  const tie = await tieAround(scope.tx, row)
  if (!tie) return

  const isSeen = (await seeTies(scope, [tie])).length > 0
  throw new PleachError(
    'conflict',
    `Creative ${row.id} is kept in step with ${isSeen ? quoted(tie.file) : 'another file'} already, and can be in one file only. Untie that file first (--untie), or choose another Creative.`,
    { next: isSeen ? [step('Untie it', 'sync_untie', { file: tie.file })] : [] },
  )
}

function renamed(file: string, tie: Tie, top: Creative): PleachError {
  return new PleachError(
    'conflict',
    `${quoted(file)} has the plan at ${named(top)}, which is tied to ${quoted(tie.file)}. If the file was renamed, give that path as renamed_from (--renamed-from). ${IMPORT_ANEW}`,
    { details: { creative_ids: [top.id], tied_to: tie.file } },
  )
}

const IMPORT_ANEW =
  'To import it as a second tree, give parent_id (--parent), which is 0 for the top level.'

function doubtful(file: string, found: readonly Resemblance[]): PleachError {
  const tops = found.map(({ top }) => top)
  const ways = tops.map(({ id }) => `--id ${id}`).join(' or ')
  return new PleachError(
    'conflict',
    `The tree has tasks of ${quoted(file)} already, at ${tops.map(named).join(' and ')}, so nothing was synced. To tie the file to what is there, give ${ways}. ${IMPORT_ANEW}`,
    { details: { creative_ids: tops.map(({ id }) => id) } },
  )
}

function named({ id, title }: Creative): string {
  return `[${id}] ${quoted(title)}`
}
