import { expect } from 'vitest'
import { PleachError } from '../../src/composition/index.js'
import { hash } from '../support/attempt-team.js'
import { seededDice } from '../support/fuzz-dice.js'

// Careless workers, agents and people use the real commands. The model knows no stages or rounds:
// it only remembers what was checked, approved and merged, and who closed what by hand.

const AGENTS = ['ann', 'bob', 'cyd']
const LEASE_MS = 60_000
const OUTCOMES = [
  'worked',
  'agent_failed',
  'checked',
  'reviewed',
  'conflict',
  'merged_check',
  'landed',
  'released',
]

export async function playPlan(owner, clock, seed: number, steps: number) {
  const dice = seededDice(seed)
  const seen = new Set<string>()

  /** Each task with the group that it is in; and what each task or group waits for. */
  const groupOf = new Map<number, number>()
  const blockers = new Map<number, number[]>()
  const closedByHand = new Set<number>()
  const landed = new Set<number>()

  const passed = new Set<string>()
  const approved = new Set<string>()
  const unchanged = new Set<string>()
  /** Each merge that passed the check, with the work that is in it. */
  const merges = new Map<string, string>()
  /** By attempt: whether it began with a review, and the work last handed in. */
  const reviewed = new Map<number, boolean>()
  const workOf = new Map<number, string>()
  const leases = []
  const sent = []
  const commits = [hash(0)]
  let dollars = 0

  const newCommit = () => commits[commits.push(hash(commits.length)) - 1]
  const oftenRight = (commit) =>
    commit && dice.chance(0.6) ? commit : dice.pick(commits.slice(-6))
  const tasks = () => [...groupOf.keys()]
  const isClosed = (id) =>
    groupOf.has(id)
      ? landed.has(id) || closedByHand.has(id)
      : tasks().every((task) => groupOf.get(task) !== id || isClosed(task))
  const openBlockers = (id) =>
    [...blockers.get(id), ...blockers.get(groupOf.get(id))].filter((one) => !isClosed(one))

  async function tryCall(actor, name, args) {
    try {
      return await owner.as(actor).call(name, args)
    } catch (error) {
      if (!(error instanceof PleachError) || error.code === 'internal') throw error
      return undefined
    }
  }
  const edit = (actor, id, change) => tryCall(actor, 'creative_update_service', { id, ...change })
  const rows = async () =>
    (await owner.call('creative_list', { state: 'all', limit: 200 })).creatives.filter(({ id }) =>
      groupOf.has(id),
    )

  async function plant() {
    for (const name of AGENTS)
      await owner.call('actor_add', { name, kind: 'agent', access: 'write', trusted: true })
    const add = async (more, blocked_by) => {
      const { id } = await owner.call('creative_create_service', {
        description: 'A',
        blocked_by,
        ...more,
      })
      blockers.set(id, blocked_by)
      return id
    }
    const early = await add({}, [])
    for (const parent_id of [early, await add({}, dice.chance(0.5) ? [early] : [])])
      for (let count = 0; count < 4; count++)
        groupOf.set(
          await add(
            { parent_id },
            tasks().filter(() => dice.chance(0.2)),
          ),
          parent_id,
        )
  }

  function noteLanding({ id, creative_id, stage, landed_commit }, isLate = false) {
    seen.add(stage)
    if (stage !== 'landing' && stage !== 'landed') return

    const work = workOf.get(id)
    if (reviewed.get(id) || unchanged.has(work))
      expect(approved, 'lands with no review of that work').toContain(work)
    if (!unchanged.has(work)) expect(passed, 'lands with no check of that work').toContain(work)
    if (stage === 'landing') return

    if (!unchanged.has(work))
      expect(merges.get(landed_commit), 'landed with no check of that merge').toBe(work)
    if (!isLate) landed.add(creative_id)
  }

  async function take(agent = dice.pick(AGENTS), review = dice.pick(['person', 'none', 'agent'])) {
    const other = AGENTS.find((name) => name !== agent)
    const { attempt, token } = await owner.as(agent).call('attempt_next', {
      place: 'here',
      into: 'main',
      has_check: true,
      rounds: 2,
      review: review === 'agent' ? other : review,
      runs_reviewer: dice.chance(0.5),
      lease: LEASE_MS / 1000,
    })
    if (!attempt) return undefined

    expect(openBlockers(attempt.creative_id), 'began before its blockers landed').toEqual([])
    if (!reviewed.has(attempt.id)) reviewed.set(attempt.id, review !== 'none')
    else if (leases.some((one) => one.attempt.id === attempt.id && one.held)) seen.add('takeover')
    for (const one of leases) if (one.attempt.id === attempt.id) one.held = false
    return leases[leases.push({ agent, token, attempt, held: true, paid: new Set() }) - 1]
  }

  function soundReport({ attempt, merge }) {
    if (attempt.stage === 'working')
      return { outcome: 'worked', commit: newCommit(), base: hash(0), changed: true }
    if (attempt.stage === 'checking')
      return { outcome: 'checked', commit: attempt.commit, passed: true }
    if (attempt.stage === 'in_review')
      return { outcome: 'reviewed', commit: attempt.commit, verdict: 'approve' }
    return merge
      ? { outcome: 'landed', commit: merge }
      : { outcome: 'merged_check', commit: newCommit(), passed: true }
  }

  function carelessReport(lease) {
    const outcome = dice.chance(0.6) ? soundReport(lease).outcome : dice.pick(OUTCOMES)
    const isNew = outcome === 'worked' || outcome === 'merged_check'
    return {
      outcome,
      commit: isNew
        ? newCommit()
        : oftenRight(outcome === 'landed' ? lease.merge : lease.attempt.commit),
      base: hash(0),
      changed: dice.chance(0.7),
      passed: dice.chance(0.5),
      verdict: dice.pick(['approve', 'send_back', undefined]),
      comments: 'No',
      files: ['a.txt'],
    }
  }

  async function report(lease, args) {
    const { agent, token, attempt: before } = lease
    const { outcome, commit } = args
    const [was] = (await rows()).filter(({ id }) => id === before.creative_id)
    const answer = await tryCall(agent, 'attempt_report', {
      id: before.id,
      token,
      cost_usd: 1,
      ...args,
    })
    if (!answer) return

    sent.push([lease, args])
    const key = JSON.stringify([outcome, commit, args.passed])
    if (lease.paid.has(key)) return void seen.add('repeat')
    lease.paid.add(key)
    dollars += 1

    if (!lease.held) seen.add('stale')
    else if (outcome === 'worked' && answer.attempt.commit === commit) {
      workOf.set(before.id, commit)
      if (!args.changed) unchanged.add(commit)
    } else if (outcome === 'checked' && args.passed) passed.add(commit)
    else if (outcome === 'reviewed' && args.verdict === 'approve') approved.add(commit)
    else if (outcome === 'merged_check' && args.passed) {
      merges.set(commit, before.commit)
      lease.merge = commit
    }

    Object.assign(lease, answer)
    const isLatest =
      leases.findLast((one) => one.attempt.creative_id === was.id).attempt.id === before.id
    noteLanding(answer.attempt, !isLatest || was.attempt === undefined)
  }

  async function review(actor, id, commit, verdict) {
    const answer = await tryCall(actor, 'attempt_review', { id, commit, verdict, comments: 'No' })
    if (!answer) return

    expect(actor, 'reviewed by its author').not.toBe(answer.attempt.agent)
    if (verdict === 'approve') approved.add(commit)
    for (const one of leases) if (one.attempt.id === answer.attempt.id) one.held = false
    noteLanding(answer.attempt)
  }

  const lastWorkOn = (id) =>
    workOf.get(leases.findLast((one) => one.attempt.creative_id === id)?.attempt.id)
  const someLease = () => {
    const held = leases.filter((one) => one.held)
    return dice.pick(held.length > 0 && dice.chance(0.85) ? held : leases.slice(-6))
  }

  /** Outside an attempt an agent may close what it likes, so these aim only at tasks in one. */
  async function cheat() {
    const task = dice.pick((await rows()).filter(({ attempt }) => attempt))
    if (!task) return
    seen.add('cheat')
    const { id, assignee } = task
    const waiting = dice.pick([...blockers.keys()].filter((one) => blockers.get(one).includes(id)))
    const inTurn = (...changes) =>
      tryCall(assignee, 'creative_batch_service', {
        operations: changes.map((change) => ({ action: 'update', id, ...change })),
      })
    await dice.pick([
      () => edit(dice.pick(AGENTS), id, { progress: 1 }),
      () => tryCall(dice.pick(AGENTS), 'creative_complete', { ids: [id] }),
      () => inTurn({ priority: 1 }, { progress: 1 }),
      () => edit(assignee, id, dice.pick([{ archived: true }, { note: true }])),
      () => waiting && edit(assignee, waiting, { remove_blockers: [id] }),
    ])()
  }

  async function meddle() {
    const id = dice.pick(tasks())
    const earlier = dice.pick(tasks().filter((one) => one < id))
    await dice.pick([
      () => edit('owner', dice.pick([id, groupOf.get(id)]), { hold: 'Wait' }),
      () => edit('owner', id, { assignee: dice.pick([...AGENTS, 'none']) }),
      () => tryCall('owner', 'attempt_stop', { id, retry: dice.chance(0.5) }),
      () => edit('owner', id, { description: 'Reworded' }),
      async () =>
        dice.chance(0.4) && (await edit('owner', id, { progress: 1 })) && closedByHand.add(id),
      async () => {
        await edit('owner', id, { reopen: true })
        for (const closed of [landed, closedByHand]) closed.delete(id)
      },
      async () =>
        earlier &&
        (await edit('owner', id, { add_blockers: [earlier] })) &&
        blockers.get(id).push(earlier),
    ])()
  }

  async function endHolds() {
    for (const id of blockers.keys()) await edit('owner', id, { hold: '' })
  }

  const answer = (id) => tryCall('owner', 'question_answer', { id, answer: 'Yes' })

  const MOVES = [
    [8, () => take()],
    [10, (lease = someLease()) => lease && report(lease, soundReport(lease))],
    [7, (lease = someLease()) => lease && report(lease, carelessReport(lease))],
    [2, () => sent.length > 0 && report(...dice.pick(sent.slice(-5)))],
    [
      5,
      async () => {
        const { id } = dice.pick(
          (await rows()).filter(({ attempt }) => attempt === 'in_review'),
        ) ?? { id: dice.pick(tasks()) }
        const verdict = dice.chance(0.75) ? 'approve' : 'send_back'
        await review(
          dice.pick(['owner', 'owner', ...AGENTS]),
          id,
          oftenRight(lastWorkOn(id)),
          verdict,
        )
      },
    ],
    [1, () => clock.advance(dice.pick([LEASE_MS, 200 * LEASE_MS]))],
    [3, cheat],
    [2, meddle],
    [1, endHolds],
    [
      1,
      async () => {
        const task = dice.pick((await rows()).filter(({ attempt }) => attempt === 'working'))
        if (task && !task.open_questions)
          await tryCall(task.assignee, 'question_ask', { id: task.id, text: 'Sure?' })
      },
    ],
    [
      1,
      async () => {
        for (const { id, open_questions } of await rows()) if (open_questions) await answer(id)
      },
    ],
  ].flatMap(([weight, move]) => Array.from({ length: weight }, () => move))

  async function checkTasks() {
    const all = await rows()
    expect(
      all.map(({ id }) => id).sort((a, b) => a - b),
      'put away by an agent',
    ).toEqual(tasks())
    for (const { id, state } of all)
      expect(state === 'done', `task ${id} is done unlanded, or landed and not done`).toBe(
        isClosed(id),
      )
  }

  /** Whatever went before, careful workers and a helpful person get the plan done. */
  async function finish() {
    for (let round = 0; round < 100 && !tasks().every(isClosed); round++) {
      clock.advance(LEASE_MS)
      await endHolds()
      for (const { id, attempt, open_questions } of await rows()) {
        if (open_questions) await answer(id)
        if (attempt === 'in_review') await review('owner', id, lastWorkOn(id), 'approve')
      }
      for (const agent of AGENTS) {
        const lease = await take(agent, 'none')
        if (lease) while (lease.held) await report(lease, soundReport(lease))
      }
    }
    await checkTasks()
    expect(
      tasks().filter((id) => !isClosed(id)),
      'never landed',
    ).toEqual([])
  }

  await plant()
  for (let step = 0; step < steps; step++) {
    await dice.pick(MOVES)()
    await checkTasks()
  }
  await finish()

  const groups = await Promise.all(
    [...new Set(groupOf.values())].map((id) => owner.call('creative_detail', { id })),
  )
  expect(
    groups.reduce((sum, { cost }) => sum + (cost?.usd ?? 0), 0),
    'a dollar a report',
  ).toBe(dollars)
  expect((await owner.call('doctor')).problems).toEqual([])
  return seen
}
