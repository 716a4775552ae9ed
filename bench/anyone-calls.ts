import type { Projects } from './team.js'

export interface Asked {
  readonly actor: 'owner' | 'guest'
  /** The root that the call is confined to. */
  readonly under?: keyof Projects
}

export type Call = readonly [name: string, args: Record<string, unknown>]

export const ASKED: Record<string, Asked> = {
  'as the owner': { actor: 'owner' },
  'as a guest': { actor: 'guest' },
  'under a small project': { actor: 'owner', under: 'small' },
  'under a small late project': { actor: 'owner', under: 'late' },
  'under an early project of 1,000': { actor: 'owner', under: 'old' },
  'under a late project with a tenth of all': { actor: 'owner', under: 'large' },
}

const LONG_AGO = '2000-01-01'
const NOT_YET = '2999-01-01'

/** By subject, the calls with each filter. Their pages are full at both sizes, or hold the same. */
export function callsUnder(under: number | undefined): Record<string, readonly Call[]> {
  const limit = 10
  const each = (name: string, shared: object, ...filters: object[]) =>
    filters.map((filter): Call => [name, { ...shared, ...filter }])
  const lanes = ['ready', 'active', 'blocked', 'done'].map((state) => ({ state }))
  const columns = [...lanes, { state: 'in_progress' }, { state: 'in_review' }]

  return {
    Ready: each('creative_ready', { under, limit }, {}, { tags: 'ui' }, { tags: 'none' }),
    Lanes: each('creative_lane', { under, limit }, ...columns),
    Lists: [
      ...each(
        'creative_list',
        { under, limit },
        {},
        ...lanes,
        { order: 'priority' },
        { assignee: 'worker' },
        { assignee: 'none' },
        { priority: 1 },
        { tags: 'ui' },
        { updated_since: NOT_YET },
        { updated_before: NOT_YET },
      ),
      ...each('task_list', { under, limit }, {}, { status: 'all' }),
    ],
    Blockers: each('creative_blockings', { under }, {}),
    Retrieval: each(
      'creative_retrieval_service',
      { id: under, max_chars: 1500 },
      {},
      { include_comments: true },
      { tags: 'ui' },
      { anywhere: true, progress_min: 1 },
      { anywhere: true, progress_max: 0 },
      { anywhere: true, updated_since: LONG_AGO },
      { anywhere: true, updated_since: NOT_YET },
    ),
    ...(under === undefined && {
      Brief: each('brief', {}, {}),
      'Other lists': [
        ['topic_recent', { limit }],
        ['creative_children', { limit }],
        ['approval_list', {}],
        ['attention_list', {}],
      ],
    }),
  }
}
