import { PleachError } from '../../../ports/index.js'
import { allows, isTrashed, loadAccess, ownsAlone } from '../../access/index.js'
import {
  byId,
  counted,
  defineCommand,
  field,
  isoTime,
  quoted,
  RANGES,
  type Scope,
  step,
} from '../../core/index.js'
import {
  type Creative,
  creatives,
  isLink,
  requireSeen,
  seeIds,
  seeTrashed,
  type Trashed,
  trashings,
  untrash,
} from '../../tree/index.js'
import { changed, changedLine } from './changed.js'
import { andBelow } from './delete.js'

const PAGE = RANGES.pageRows.usual

export const undeleteCommand = defineCommand({
  name: 'creative_undelete',
  description:
    'Bring a Creative back from the trash, with its topics and any subtree that was deleted with it. Its former children go under it again, unless they were moved since.',
  group: 'tree',
  reach: 'unlisted',
  input: () => ({ id: field.id('The deleted Creative') }),
  kind: 'write',
  async run({ id }, scope) {
    const [trashed] = await seeTrashed(
      scope,
      (await creatives.get(scope.tx, [id])).filter(isTrashed),
    )
    if (!trashed) {
      await requireSeen(scope, id)
      throw new PleachError('conflict', `Creative ${id} is not in the trash.`, {
        next: [step('List the trash', 'creative_trash')],
      })
    }

    const along = await untrash(scope, trashed)
    const { node, content } = await requireSeen(scope, id)
    const below = await seeIds(
      scope,
      along.map((row) => row.id),
    )
    const stripped = [trashed.creative, ...along].filter((was) => {
      const now = was.id === id ? node : below.get(was.id)?.node
      return was.external_id !== '' && now?.external_id === ''
    })
    return {
      ...(await changed(scope, node, content, lostIdWarnings(stripped))),
      ...(below.size > 0 && { descendant_count: below.size }),
    }
  },
  render: (answer) => `Brought back ${changedLine(answer)}${andBelow(answer)}`,
})

export const trashCommand = defineCommand({
  name: 'creative_trash',
  description:
    'List the deleted Creatives that creative_undelete can bring back, highest id first.',
  group: 'tree',
  reach: 'unlisted',
  grows: [
    {
      with: 'workspace',
      forGuests: true,
      why: 'It looks through the trash until it has a page that the caller may read.',
    },
  ],
  input: () => ({ before_id: field.id(`Go on below this id; a list holds ${PAGE}`).optional() }),
  kind: 'read',
  async run({ before_id = Number.MAX_SAFE_INTEGER }, scope) {
    const found: Trashed[] = []
    for (let below: number | undefined = before_id; below !== undefined && found.length <= PAGE;) {
      const query = { index: 'id', lt: [below], descending: true, limit: PAGE + 1 } as const
      const ids: number[] = (await trashings.find(scope.tx, query)).map((row) => row.id)
      found.push(...(await seeTrashed(scope, (await creatives.get(scope.tx, ids)).reverse())))
      below = ids[PAGE]
    }

    const shown = found.slice(0, PAGE)
    const counts = await countBelow(
      scope,
      shown.map(({ creative }) => creative),
    )
    const listed = shown.map(({ creative, level }, at) => ({
      id: creative.id,
      title: isLink(creative) ? '(a link)' : creative.title,
      deleted_at: isoTime(creative.updated_at),
      descendant_count: counts[at] ?? 0,
      may_undelete: !scope.readOnly && allows(level, 'write'),
    }))
    const more = step('There are more', 'creative_trash', { before_id: listed.at(-1)?.id })
    return { creatives: listed, ...(found.length > PAGE && { next: [more] }) }
  },
  render: (answer) =>
    answer.creatives
      .map((one) => `[${one.id}] ${one.title}${andBelow(one)} (deleted ${one.deleted_at})`)
      .join('\n') || 'The trash is empty.',
})

function lostIdWarnings([first, ...others]: readonly Creative[]): string[] {
  if (!first) return []
  const more = others.length > 0 ? ` So did ${counted(others.length, 'other')} under it.` : ''
  return [
    `Creative ${first.id} came back without its external id ${quoted(first.external_id)}, which another has taken.${more}`,
  ]
}

/** For each entry, how many that the caller may read went to the trash under it. */
async function countBelow({ tx, actor }: Scope, tops: readonly Creative[]): Promise<number[]> {
  const entries = byId(
    await trashings.get(
      tx,
      tops.map(({ id }) => id),
    ),
  )
  const counts: number[] = []
  for (const top of tops) {
    const ids = entries.get(top.id)?.child_ids ?? []
    const unsure = ownsAlone(actor, top) ? [] : await creatives.get(tx, ids)
    const access = await loadAccess(tx, unsure, actor)
    counts.push(ids.length - unsure.filter((row) => !access.allows(actor, row, 'read')).length)
  }
  return counts
}
