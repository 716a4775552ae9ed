import { fakeClock, testWorkspace } from './workspace.js'

export const POLICY = { place: 'repo main', into: 'main', has_check: true }

/** A commit's hash that says where it came from. */
export const hash = (number: number) => number.toString(16).padStart(8, '0').padEnd(40, 'c')

let commits = 0

/** A worker of one agent, which asks by one policy. */
export function workerOf(owner, name: string, policy = {}) {
  const agent = owner.as(name)
  const next = (more = {}) => agent.call('attempt_next', { ...POLICY, ...policy, ...more })

  /** Takes a step, and gives the means to report on it. */
  async function take(more = {}) {
    const { attempt, token, standing } = await next(more)
    if (!attempt) throw new Error(`Nothing to take: ${JSON.stringify(standing)}`)
    const lease = { id: attempt.id, token }
    const report = (outcome: string, args = {}) =>
      agent.call('attempt_report', { ...lease, outcome, ...args })
    const work = (args = {}) =>
      report('worked', { commit: hash(++commits), base: hash(0), changed: true, ...args })
    return {
      ...attempt,
      lease,
      report,
      work,
      heartbeat: () => agent.call('attempt_heartbeat', lease),
      /** Works, and has the work checked. */
      async submit(passed = true, args = {}) {
        const { commit } = (await work(args)).attempt
        return (await report('checked', { commit, passed, output: '1 test' })).attempt
      },
      async land() {
        const commit = hash(++commits)
        await report('merged_check', { commit, passed: true })
        return (await report('landed', { commit })).attempt
      },
    }
  }

  return {
    call: agent.call.bind(agent),
    next,
    take,
    standing: async (more) => (await next(more)).standing,
  }
}

/** A plan of two tasks, the second blocked by the first, and two trusted agents with a worker each. */
export async function attemptTeam(policy = {}) {
  const clock = fakeClock()
  const owner = await testWorkspace({ clock })
  for (const name of ['ann', 'bob'])
    await owner.call('actor_add', { name, kind: 'agent', access: 'write', trusted: true })

  const add = async (description: string, more = {}) =>
    (await owner.call('creative_create_service', { description, ...more })).id
  const plan = await add('Plan')
  const first = await add('First', { parent_id: plan })
  const second = await add('Second', { parent_id: plan, blocked_by: [first] })
  return {
    owner,
    clock,
    add,
    plan,
    first,
    second,
    ann: workerOf(owner, 'ann', policy),
    bob: workerOf(owner, 'bob', policy),
    show: (id: number) => owner.call('creative_detail', { id }),
    update: (id: number, change, by = owner) =>
      by.call('creative_update_service', { id, ...change }),
    notices: (id: number) =>
      owner.call('topic_messages', { topic_ids: [id], include_system: true }),
  }
}
