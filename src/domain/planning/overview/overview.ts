import { defineCommand, field, isoTime, type Scope } from '../../core/index.js'
import { type Creative, requireCreative } from '../../tree/index.js'
import { WITH_ACTIVE_LANE } from '../browse/lanes.js'
import { doneTime } from '../read/completions.js'
import { type ActorLane, loadActorLanes } from './at-work.js'
import { type Counts, loadLanes, WITH_COUNTED } from './counts.js'
import { loadSpent, type Spent, WITH_ATTEMPTS } from './spending.js'

const MOST_POINTS = 60

export interface Overview {
  readonly counts: Counts
  readonly lanes: readonly ActorLane[]
  /** More than 100 tasks are in hand. */
  readonly more_in_lanes?: true
  /** How many of the counted done tasks were done by each time, oldest first. */
  readonly done_over_time: readonly { readonly at: string; readonly done: number }[]
  readonly cost?: Spent
}

export const overviewCommand = defineCommand({
  name: 'creative_overview',
  description:
    'Say how the work stands: the tasks in each state, what each agent has in hand, progress over time, and cost by subtree and by agent.',
  reach: 'direct',
  grows: [WITH_ACTIVE_LANE, WITH_COUNTED, WITH_ATTEMPTS],
  input: () => ({ under: field.id('Only in this subtree').optional() }),
  kind: 'read',
  async run({ under }, scope): Promise<Overview> {
    const top = under === undefined ? undefined : await requireCreative(scope, under, 'read')
    const { counts, active, done } = await loadLanes(scope, top)
    const [{ lanes, isCut }, done_over_time, cost] = await Promise.all([
      loadActorLanes(scope, top, active),
      doneOverTime(scope, done),
      loadSpent(scope, top),
    ])
    return {
      counts,
      lanes,
      ...(isCut && { more_in_lanes: true }),
      done_over_time,
      ...(cost && { cost }),
    }
  },
})

async function doneOverTime(
  { tx }: Scope,
  done: readonly Creative[],
): Promise<Overview['done_over_time']> {
  const times = (await Promise.all(done.map((task) => doneTime(tx, task)))).sort((a, b) => a - b)
  const points = times
    .map((time, at) => ({ time, done: at + 1 }))
    .filter(({ time }, at) => time !== times[at + 1])

  // Counted from the end, so that the latest point is always there.
  const stride = Math.ceil(points.length / MOST_POINTS)
  return points
    .filter((_, at) => (points.length - 1 - at) % stride === 0)
    .map((point) => ({ at: isoTime(point.time), done: point.done }))
}
