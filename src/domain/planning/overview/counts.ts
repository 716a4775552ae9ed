import { defineCommand, field, formatNumber, type Growth, type Scope } from '../../core/index.js'
import { type Creative, requireCreative } from '../../tree/index.js'
import { isInReview, type Lane, tasksIn, WITH_ACTIVE_LANE } from '../browse/lanes.js'

/** So that a count costs no more in a large workspace. */
const MOST_COUNTED = 500

export const WITH_COUNTED: Growth = {
  with: 'target',
  forGuests: true,
  in: ['shares.creative'],
  why: `It checks the access to each task that it counts, up to ${MOST_COUNTED} in a state.`,
}

type Counted = Exclude<Lane, 'active'>

export interface Count {
  readonly count: number
  /** There are more than were counted. */
  readonly more?: true
}

export type Counts = Readonly<Record<Counted, Count>>

/** The tasks of each lane, as far as they are counted. */
export interface Lanes {
  readonly counts: Counts
  /** Both with the latest change first. */
  readonly active: readonly Creative[]
  readonly done: readonly Creative[]
}

export const countsCommand = defineCommand({
  name: 'creative_counts',
  description: `Count the tasks in each state, as the columns of a board, up to ${formatNumber(MOST_COUNTED)} each.`,
  reach: 'direct',
  grows: [WITH_ACTIVE_LANE, WITH_COUNTED],
  input: () => ({ under: field.id('Only in this subtree').optional() }),
  kind: 'read',
  async run({ under }, scope): Promise<Counts> {
    const top = under === undefined ? undefined : await requireCreative(scope, under, 'read')
    return (await loadLanes(scope, top)).counts
  },
})

export async function loadLanes(scope: Scope, under: Creative | undefined): Promise<Lanes> {
  const load = async (lane: Lane): Promise<Creative[]> =>
    (await tasksIn(scope, lane, { under, count: MOST_COUNTED + 1 })).map(({ node }) => node)
  const [ready, active, blocked, done] = await Promise.all([
    load('ready'),
    load('active'),
    load('blocked'),
    load('done'),
  ])

  const countOf = (all: readonly Creative[], isIn = (_: Creative) => true): Count => ({
    count: all.slice(0, MOST_COUNTED).filter(isIn).length,
    ...(all.length > MOST_COUNTED && { more: true }),
  })
  return {
    counts: {
      ready: countOf(ready),
      in_progress: countOf(active, (task) => !isInReview(task)),
      in_review: countOf(active, isInReview),
      blocked: countOf(blocked),
      done: countOf(done),
    },
    active: active.slice(0, MOST_COUNTED),
    done: done.slice(0, MOST_COUNTED),
  }
}
