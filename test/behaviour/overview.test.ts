import { describe, expect, it } from 'vitest'
import { attemptTeam } from '../support/attempt-team.js'
import { hiddenWork, TRACES } from '../support/hidden-work.js'
import { refusalOf, testWorkspace } from '../support/workspace.js'

const countsOf = (counts) =>
  Object.fromEntries(Object.entries(counts).map(([lane, { count }]) => [lane, count]))

describe('the overview', () => {
  it('gives the counts, what each has in hand and since when, progress and cost', async () => {
    const { owner, clock, ann, bob, add, plan, first, update } = await attemptTeam()
    const later = () => clock.advance(60_000)
    const side = await add('Side')
    const [tried, claimed, done] = [
      await add('Tried', { parent_id: side }),
      await add('Claimed', { parent_id: side }),
      await add('Done', { parent_id: side }),
    ]
    await add('Free', { parent_id: side, priority: 4 })
    later()
    await owner.call('creative_complete', { ids: [done] })
    await update(claimed, { assignee: 'owner' })
    later()
    await (await ann.take({ under: plan })).submit(true, { cost_usd: 2 })
    later()
    await (await bob.take({ under: tried })).submit(false, { cost_usd: 0.5 })
    later()

    const { counts, lanes, done_over_time, cost } = await owner.call('creative_overview', {})
    const expected = { ready: 1, in_progress: 2, in_review: 1, blocked: 1, done: 1 }
    expect(countsOf(counts)).toEqual(expected)
    expect(await owner.call('creative_counts', {})).toEqual(counts)
    for (const [state, count] of Object.entries(expected))
      expect((await owner.call('creative_lane', { state })).creatives, state).toHaveLength(count)

    expect(lanes).toMatchObject([
      { actor: 'owner', tasks: [{ id: claimed, since: '2026-01-01T00:01:00.000Z' }] },
      {
        actor: 'ann',
        tasks: [{ id: first, stage: 'in_review', since: '2026-01-01T00:02:00.000Z' }],
      },
      { actor: 'bob', tasks: [{ id: tried, stage: 'working', round: 2, may_stop: true }] },
    ])
    expect(done_over_time).toEqual([{ at: '2026-01-01T00:01:00.000Z', done: 1 }])
    expect(cost).toMatchObject({
      usd: 2.5,
      subtrees: [
        { id: plan, cost: { usd: 2 } },
        { id: side, cost: { usd: 0.5 } },
      ],
      agents: [
        { agent: 'ann', usd: 2 },
        { agent: 'bob', usd: 0.5 },
      ],
    })

    const part = await owner.call('creative_overview', { under: side })
    expect(part.lanes.map(({ actor }) => actor)).toEqual(['owner', 'bob'])
    expect(part.cost).toMatchObject({ usd: 0.5, subtrees: [{ id: tried }] })
  })

  it('keeps the cost of a task that has since got subtasks', async () => {
    const { owner, ann, add, first } = await attemptTeam()
    await (await ann.take()).submit(true, { cost_usd: 9 })
    await add('Part', { parent_id: first })
    await (await ann.take()).submit(true, { cost_usd: 1 })
    const { cost } = await owner.call('creative_overview', {})
    expect(cost.subtrees).toMatchObject([{ id: first, cost: { usd: 10 } }])
  })

  it('counts up to 500, and says that there are more', async () => {
    const owner = await testWorkspace()
    const markdown = Array.from({ length: 501 }, (_, at) => `- [ ] Task ${at}`).join('\n')
    await owner.call('creative_import_service', { parent_id: 0, markdown })
    expect((await owner.call('creative_counts', {})).ready).toEqual({ count: 500, more: true })
    await owner.call('creative_complete', { ids: [3] })
    expect((await owner.call('creative_counts', {})).ready).toEqual({ count: 500 })
  })

  it('stops only the attempt that was shown', async () => {
    const { owner, ann, first, show } = await attemptTeam()
    const shown = await ann.take()
    await owner.call('attempt_stop', { id: first, attempt: shown.id, retry: true })
    const next = await ann.take()
    const refusal = await refusalOf(owner.call('attempt_stop', { id: first, attempt: shown.id }))
    expect(refusal.code).toBe('conflict')
    expect(await show(first)).toMatchObject({ attempt: 'working', last_attempt: next.id })
  })
})

describe('a guest', () => {
  it('gets no log, diff, cost or event from outside their share', async () => {
    const owner = await testWorkspace()
    const { project, shared, open, hidden } = await hiddenWork(owner)
    const guest = owner.as('guest')

    const calls = [
      ...['creative_overview', 'creative_counts', 'activity_list', 'attempt_list'].flatMap(
        (name) => [
          [name, {}],
          [name, { under: shared }],
        ],
      ),
      ['creative_detail', { id: shared }],
      ['creative_retrieval_service', { id: shared }],
      ['attention_list', {}],
      ...['attempt_show', 'attempt_log', 'attempt_diff'].map((name) => [name, { id: open }]),
    ]
    const answersOf = async (reader) =>
      JSON.stringify(await Promise.all(calls.map(([name, args]) => reader.call(name, args))))
    expect(await answersOf(owner)).toMatch(TRACES)
    expect(await answersOf(guest)).not.toMatch(TRACES)

    const { counts, lanes, cost } = await guest.call('creative_overview', {})
    expect(countsOf(counts)).toEqual({
      ready: 0,
      in_progress: 0,
      in_review: 1,
      blocked: 0,
      done: 0,
    })
    expect(lanes).toMatchObject([{ tasks: [{ id: open, may_stop: false }] }])
    expect(cost).toMatchObject({ usd: 1.5, agents: [{ usd: 1.5 }], subtrees: [{ id: open }] })
    const { tasks } = await guest.call('activity_list', {})
    expect(tasks.flatMap(({ id }) => id ?? [])).toEqual([open, shared])
    const { events } = await guest.call('event_list', { after: 0 })
    const named = events
      .filter(({ type }) => type.startsWith('creative.'))
      .flatMap(({ ids }) => ids)
    expect(named).toContain(open)
    expect(named.filter((id) => [project, ...hidden].includes(id))).toEqual([])

    for (const id of hidden) {
      const { last_attempt: attempt } = await owner.call('creative_detail', { id })
      const refused = [
        ...['attempt_show', 'attempt_log', 'attempt_diff'].flatMap((name) => [
          guest.call(name, { id }),
          guest.call(name, { id: open, attempt }),
        ]),
        ...['creative_overview', 'creative_counts', 'activity_list'].map((name) =>
          guest.call(name, { under: id }),
        ),
        guest.call('activity_seen', { under: id, until: 1 }),
      ]
      for (const { code, message } of await Promise.all(refused.map(refusalOf)))
        expect([code, message]).toEqual(['not_found', expect.not.stringMatching(TRACES)])
    }
  })

  it('is not told who joins the team, or of a question on a hidden task', async () => {
    const owner = await testWorkspace()
    const { hidden } = await hiddenWork(owner)
    await owner.call('actor_add', { name: 'hedgerow', kind: 'person', access: 'no_access' })
    await owner.as('cook').call('question_ask', { id: hidden[0], text: 'hedgerow?' })

    const guest = owner.as('guest')
    expect(JSON.stringify(await guest.call('activity_list', {}))).not.toMatch(TRACES)
    expect((await owner.call('question_list', { id: hidden[0] })).questions).toHaveLength(1)
    expect((await guest.call('question_list', { id: hidden[0] })).questions).toEqual([])
  })
})
