import {
  actors,
  actorsById,
  allows,
  ancestorIds,
  EVERYONE,
  isInbox,
  shares,
} from '../../access/index.js'
import { lastAttemptOn } from '../../attempts/index.js'
import {
  defineCommand,
  field,
  fillPage,
  inOrder,
  isoTime,
  type Level,
  present,
  type Scope,
  takeFirst,
} from '../../core/index.js'
import {
  blockings,
  type CostByAgent,
  costWithin,
  type Creative,
  creatives,
  descriptions,
  type HostData,
  hostDataOf,
  requireSeen,
  see,
  seeIds,
  type Seen,
  smallReach,
} from '../../tree/index.js'
import { type Candidates, candidatesFor } from './candidates.js'
import { type CreativeRow, rowsOf } from './rows.js'
import { WITH_LINKS } from '../read/child-counts.js'
import { type Completed, completionOf } from '../read/completions.js'
import { WITH_ACQUAINTANCES } from '../../topics/index.js'

const MOST_BLOCKED = 50
const FIRST_SIBLINGS = 4

/** The candidates are for those with write access. */
export interface CreativeDetail extends CreativeRow, HostData, Completed, Partial<Candidates> {
  readonly cost?: CostByAgent
  /** The id of the last attempt on it, open or ended. */
  readonly last_attempt?: number
  readonly description: string
  readonly version: number
  /** An archived note is one too, which `state` does not tell. */
  readonly note: boolean
  /** Whether it is archived itself. Its `state` is also `archived` under one that is. */
  readonly archived: boolean
  readonly inbox: boolean
  readonly created_by: string | null
  readonly created_at: string
  readonly updated_at: string
  /** From the top down, beginning below the last that the caller may not read. */
  readonly ancestors: readonly { readonly id: number; readonly title: string }[]
  readonly previous_id: number | null
  readonly next_id: number | null
  readonly blockers: readonly CreativeRow[]
  readonly blocks: readonly CreativeRow[]
  /** Whether more wait for it than `blocks` holds. */
  readonly blocks_truncated: boolean
  /** For those with admin access. */
  readonly owner?: string
  /** Its own, for those with admin access. */
  readonly shares?: readonly { readonly actor: string; readonly level: Level }[]
}

export const showDetail = defineCommand({
  name: 'creative_detail',
  description:
    'Show one Creative whole, with its ancestors, its blockers, what it blocks and its shares.',
  reach: 'direct',
  grows: [
    WITH_LINKS,
    WITH_ACQUAINTANCES,
    {
      with: 'target',
      in: ['shares', 'actors.id'],
      why: 'It reads the shares on and above the Creative.',
    },
  ],
  input: () => ({ id: field.id('The Creative') }),
  kind: 'read',
  async run({ id }, scope): Promise<CreativeDetail> {
    const { tx } = scope
    const seen = await requireSeen(scope, id)
    const { node, content } = seen
    const mayAssign = !scope.readOnly && allows(seen.contentLevel, 'write')
    const blocks = await blockedBy(scope, content)
    const { cost: total, ...row } = present((await rowsOf(scope, [seen]))[0], 'row of a Creative')
    const attempt = content.attempt_stage === '' ? undefined : await lastAttemptOn(tx, content.id)

    return {
      ...row,
      ...(attempt && { last_attempt: attempt.id }),
      ...(total && { cost: await costWithin(scope, content) }),
      description: (await descriptions.getOne(tx, content.id))?.text ?? '',
      version: content.version,
      ...hostDataOf(content),
      note: content.note,
      archived: node.archived,
      inbox: isInbox(content),
      ...(mayAssign && (await candidatesFor(scope, content))),
      created_by: (await actorsById(tx, [node.created_by])).get(node.created_by)?.name ?? null,
      created_at: isoTime(node.created_at),
      updated_at: isoTime(content.updated_at),
      ...(await completionOf(scope, content)),
      ancestors: await ancestorsOf(scope, node),
      previous_id: await neighbour(scope, seen, 'lt'),
      next_id: await neighbour(scope, seen, 'gt'),
      blockers: await rowsOf(scope, [...(await seeIds(scope, content.blocked_by)).values()]),
      blocks: await rowsOf(scope, blocks.slice(0, MOST_BLOCKED)),
      blocks_truncated: blocks.length > MOST_BLOCKED,
      ...(seen.contentLevel === 'admin' && {
        owner: (await actors.getKnown(tx, content.owner_id)).name,
        shares: await sharesOf(scope, content),
      }),
    }
  },
})

function blockedBy(scope: Scope, { id }: Creative): Promise<Seen[]> {
  return fillPage(
    { after: 0, limit: MOST_BLOCKED + 1 },
    (stretch) => blockings.find(scope.tx, { index: 'blocker', equal: [id], ...stretch }),
    async (edges) => [
      ...(
        await seeIds(
          scope,
          edges.map((edge) => edge.creative_id),
        )
      ).values(),
    ],
  )
}

async function neighbour(
  scope: Scope,
  { node, parentId }: Seen,
  side: 'lt' | 'gt',
): Promise<number | null> {
  if (isInbox(node) || (parentId ?? 0) !== node.parent_id) return null

  const siblings = { index: 'path', equal: [node.path], descending: side === 'lt' } as const
  const shown = inOrder<Creative, Creative, Seen>({
    stretch: (last = node, limit) =>
      creatives.find(scope.tx, { ...siblings, [side]: [last.position], limit }),
    compare: (a, b) => (side === 'lt' ? b.position - a.position : a.position - b.position),
    keep: async (rows) =>
      (
        await see(
          scope,
          rows.filter(({ path }) => path === node.path),
        )
      ).filter((one) => !one.node.archived && !one.content.archived),
    after: node,
    count: FIRST_SIBLINGS,
    shortcuts: [(most) => smallReach(scope, most)],
  })
  const [nearest] = await takeFirst(shown, 1)
  return nearest?.node.id ?? null
}

/** Nothing above a hidden ancestor is shown: to the caller, the tree begins below it. */
async function ancestorsOf(scope: Scope, node: Creative): Promise<CreativeDetail['ancestors']> {
  const ids = ancestorIds(node)
  const seen = await seeIds(scope, ids)
  return ids
    .slice(ids.findLastIndex((id) => !seen.has(id)) + 1)
    .map((id) => ({ id, title: seen.get(id)?.node.title ?? '' }))
}

async function sharesOf({ tx }: Scope, { id }: Creative): Promise<CreativeDetail['shares']> {
  const rows = await shares.find(tx, { index: 'creative', equal: [id] })
  const holders = await actorsById(
    tx,
    rows.map((share) => share.actor_id),
  )
  return rows.map(({ actor_id, level }) => ({
    actor: actor_id === EVERYONE ? 'everyone' : (holders.get(actor_id)?.name ?? ''),
    level,
  }))
}
