import { describe, expect, test } from 'vitest'
import { creatives } from '../../src/domain/tree/index.js'
import { attemptTeam, hash, workerOf } from '../support/attempt-team.js'
import { dump, refusalOf } from '../support/workspace.js'

const MINUTE = 60_000
const DAY = 24 * 60 * MINUTE

const messageOf = async (call) => (await refusalOf(call)).message

describe('taking work', () => {
  test('a task goes through check, review and landing, and only then frees its dependant', async () => {
    const { owner, ann, first, second, show, notices } = await attemptTeam()
    const { commit, stage } = await (await ann.take()).submit()
    expect(stage).toBe('in_review')
    expect(await ann.standing()).toMatchObject({
      can_move: false,
      in_review: { count: 1, ids: [first], by: ['person'] },
      blocked: { ids: [second] },
    })

    await owner.call('attempt_review', {
      id: first,
      commit: commit.slice(0, 7),
      verdict: 'approve',
    })
    expect(await ann.next({ take: 'work' })).toMatchObject({ standing: { can_move: true } })
    await (await ann.take({ take: 'landing' })).land()

    expect(await show(first)).toMatchObject({ state: 'done', assignee: 'ann' })
    expect(await notices(first)).toMatch(/Attempt 1 landed on main as \w{10}\. owner approved it/)
    expect((await ann.take()).creative_id).toBe(second)
  })

  test('what is assigned to the agent comes first, within under and tags', async () => {
    const { ann, add, update, plan, first } = await attemptTeam()
    const elsewhere = await add('Elsewhere', { tags: 'ui' })
    const [tagged, mine, byHand] = [
      await add('Tagged', { parent_id: plan, tags: 'ui' }),
      await add('Mine', { parent_id: plan, priority: 4 }),
      await add('By hand', { parent_id: plan, priority: 0 }),
    ]
    for (const id of [elsewhere, mine]) await update(id, { assignee: 'ann' })
    await update(byHand, { assignee: 'me' }, ann)

    expect((await ann.take({ under: plan, tags: 'ui' })).creative_id).toBe(tagged)
    expect((await ann.take({ under: plan })).creative_id).toBe(mine)
    expect((await ann.take({ under: plan })).creative_id).toBe(first)
    expect(await ann.standing({ under: plan })).toMatchObject({
      running: { count: 3 },
      taken: { ids: [byHand] },
    })
  })

  test('a lapsed lease is waited out and taken over, and its first holder counts only for cost', async () => {
    const { ann, first, show } = await attemptTeam()
    const dead = await ann.take({ lease: 10 })
    const heir = await ann.take({ wait: 30, drain: true })
    expect(heir).toMatchObject({ id: dead.id, round: 1 })

    expect(await messageOf(dead.heartbeat())).toMatch(/no longer yours/)
    expect(await dead.work({ cost_usd: 2 })).toMatchObject({
      held: false,
      attempt: { stage: 'working' },
    })
    expect((await show(first)).cost.usd).toBe(2)
    expect(await heir.work()).toMatchObject({ held: true, attempt: { stage: 'checking' } })
  })

  test('with drain, the wait ends at once when only a person can help', async () => {
    const { ann, clock } = await attemptTeam()
    await (await ann.take()).submit()
    const start = clock.now()
    expect((await ann.standing({ wait: 30, drain: true })).can_move).toBe(false)
    expect(clock.now()).toBe(start)
  })

  test('the claim does not lapse while its attempt waits', async () => {
    const { owner, ann, bob, clock, first, show } = await attemptTeam()
    await (await ann.take()).submit()
    clock.advance(7 * DAY)
    expect((await bob.call('creative_ready', { claim: true })).claimed).toBeNull()
    await owner.call('tick')
    await ann.call('message_post', { topic_id: first, content: 'Still here' })
    expect(await show(first)).toMatchObject({ assignee: 'ann', attempt: 'in_review' })
  })

  test('a report that is sent twice counts once, and the same failure in the next round counts again', async () => {
    const { ann, first, show } = await attemptTeam()
    for (const round of [2, 3]) {
      const { report } = await ann.take()
      await report('agent_failed', { why: 'Exit 1', cost_usd: 1 })
      const again = await report('agent_failed', { why: 'Exit 1', cost_usd: 1 })
      expect(again).toMatchObject({ held: false, attempt: { round } })
    }
    expect((await show(first)).cost.usd).toBe(2)
  })

  test('a person, a wrong token and a reviewer who is the author are refused', async () => {
    const { owner, ann, bob } = await attemptTeam()
    expect(await messageOf(workerOf(owner, 'owner').next())).toMatch(/Only agents/)
    expect(await messageOf(ann.next({ review: 'ann' }))).toMatch(/cannot review its own work/)
    const { lease } = await ann.take()
    expect(await messageOf(bob.call('attempt_heartbeat', lease))).toMatch(/You hold no attempt/)
    const guessed = { ...lease, token: 'a guess', outcome: 'released' }
    expect(await messageOf(ann.call('attempt_report', guessed))).toMatch(/You hold no attempt/)
  })

  test('lists and the brief give the stage', async () => {
    const { owner, ann, plan } = await attemptTeam()
    await (await ann.take()).submit()
    const mark = '@ann attempt: in review'
    expect(await owner.call('creative_retrieval_service', { id: plan })).toContain(mark)
    expect(await ann.call('brief')).toContain('First attempt: in review')
    expect((await owner.call('creative_list', { assignee: 'ann' })).creatives).toMatchObject([
      { attempt: 'in_review' },
    ])
  })

  test('a guest hears nothing of attempts outside its share', async () => {
    const { owner, ann, add } = await attemptTeam()
    await owner.call('actor_add', { name: 'gus', kind: 'agent', access: 'no_access' })
    const id = await add('Shared', { note: true })
    await owner.call('creative_share', { id, actor: 'gus', level: 'write' })
    const gus = workerOf(owner, 'gus', { max_cost: 1 })
    const before = await gus.next()
    const { next_after: after } = await owner.call('event_list')

    await (await ann.take()).work()
    expect(await gus.next()).toEqual(before)
    expect((await gus.call('event_list', { after })).events).toEqual([])
    const { events } = await owner.call('event_list', { after })
    expect(events.map(({ type }) => type)).toContain('attempt.updated')
  })
})

describe('done means landed', () => {
  const batch = (...operations) => ['creative_batch_service', { operations }]
  const update = (id, change) => ['creative_update_service', { id, ...change }]

  test.each([
    ['update', ({ first }) => update(first, { progress: 1 })],
    ['complete', ({ first }) => ['creative_complete', { ids: [first] }]],
    ['a batch', ({ first }) => batch({ action: 'update', id: first, progress: 1 })],
    ['upsert', () => ['creative_upsert', { external_id: 'one', progress: 1 }]],
    ['a link', ({ link }) => update(link, { progress: 1 })],
  ])('its agent only submits it by %s, and another is refused', async (_, callOf) => {
    const team = await attemptTeam()
    const { owner, ann, bob, first, second, show } = team
    await team.update(first, { external_id: 'one' })
    const link = (await owner.call('creative_create_service', { origin_id: first })).id
    await ann.take()

    const call = callOf({ first, link })
    expect(JSON.stringify(await ann.call(...call))).toContain('is submitted, and not done yet')
    expect(await messageOf(bob.call(...call))).toMatch(/ann has Creative \d+ in an attempt/)
    expect(await show(first)).toMatchObject({ progress: 0, attempt: 'working' })
    expect((await show(second)).state).toBe('blocked')
  })

  test.each([
    ['archive it', ({ first }) => update(first, { archived: true })],
    ['archive its parent', ({ plan }) => update(plan, { archived: true })],
    ['make it a note', ({ first }) => update(first, { note: true })],
    ['delete it', ({ first }) => batch({ action: 'delete', id: first })],
    ['move it', ({ first }) => update(first, { parent_id: 0 })],
    ['unblock its dependant', ({ second }) => update(second, { blocked_by: [] })],
    [
      'give it a child that is done',
      ({ first }) => [
        'creative_create_service',
        { parent_id: first, description: 'A', progress: 1 },
      ],
    ],
    [
      'import children',
      ({ first }) => ['creative_import_service', { parent_id: first, markdown: '- [x] A' }],
    ],
    [
      'release and then complete it',
      ({ first: id }) =>
        batch({ action: 'update', id, assignee: 'none' }, { action: 'update', id, progress: 1 }),
    ],
  ])('its agent may not %s', async (_, callOf) => {
    const team = await attemptTeam()
    await team.owner.call('creative_share', { id: team.plan, actor: 'ann', level: 'admin' })
    await team.ann.take()
    const before = await dump(team.owner.store)
    expect(await messageOf(team.ann.call(...callOf(team)))).toMatch(/attempt/)
    expect(await dump(team.owner.store)).toEqual(before)
  })

  test('an agent that has been stopped cannot close the task in its last moments', async () => {
    const { ann, first, update: change } = await attemptTeam()
    const { report } = await ann.take()
    await change(first, { hold: 'Wait' })
    expect(await messageOf(change(first, { progress: 1 }, ann))).toMatch(/was abandoned/)

    await report('released')
    expect((await change(first, { progress: 1 }, ann)).progress).toBe(1)
  })

  test("a person's completion stands, with a warning", async () => {
    const { ann, first, update: change } = await attemptTeam()
    const { heartbeat } = await ann.take()
    expect((await change(first, { progress: 1 })).warnings).toEqual([
      expect.stringMatching(/has not landed/),
    ])
    expect(await messageOf(heartbeat())).toMatch(/abandoned\. The task was completed/)
  })

  test('an attempt that changed nothing needs a person, even with no review', async () => {
    const { owner, ann, first, show, notices } = await attemptTeam({ review: 'none' })
    const { attempt } = await (await ann.take()).work({ changed: false })
    expect(attempt).toMatchObject({ stage: 'in_review', review: 'person', changed: false })

    await owner.call('attempt_review', { id: first, commit: attempt.commit, verdict: 'approve' })
    expect((await show(first)).state).toBe('done')
    expect(await notices(first)).toContain('changed nothing')
  })

  test('after its rounds the task is held, and ending the hold has it tried again', async () => {
    const { ann, bob, first, update: change, show } = await attemptTeam({ rounds: 2 })
    await (await ann.take()).submit(false)
    const last = await ann.take()
    expect(last).toMatchObject({ round: 2, feedback: { kind: 'check', text: '1 test' } })
    expect((await last.submit(false)).stage).toBe('failed')

    expect((await show(first)).hold).toBe(
      'Its attempt failed. In round 2, the last, the check failed.',
    )
    expect(await ann.standing()).toMatchObject({ can_move: false, failed: { ids: [first] } })
    expect(await messageOf(change(first, { progress: 1 }, ann))).toMatch(/until a person decides/)
    await change(first, { hold: '' })
    expect(await bob.take()).toMatchObject({ id: 2, creative_id: first, round: 1 })
  })
})

describe('review', () => {
  test('it is of one commit, and never by the author or an agent that was not named', async () => {
    const { owner, ann, bob, first: id } = await attemptTeam()
    const old = await (await ann.take()).submit()
    const approval = { id, commit: old.commit, verdict: 'approve' }
    expect(await messageOf(ann.call('attempt_review', approval))).toMatch(/is yours/)
    expect(await messageOf(bob.call('attempt_review', approval))).toMatch(/not the reviewer/)
    const back = { ...approval, verdict: 'send_back' }
    expect(await messageOf(owner.call('attempt_review', back))).toMatch(/comments/)

    await owner.call('attempt_review', { ...back, comments: 'Add a test' })
    const again = await ann.take()
    expect(again.feedback).toEqual({ kind: 'review', text: 'Add a test' })
    await again.submit()
    expect(await messageOf(owner.call('attempt_review', approval))).toMatch(/is at commit/)
  })

  test('a named agent gets a turn, and one that ends with no verdict leaves it to a person', async () => {
    const { ann, bob, first: id } = await attemptTeam({ review: 'bob' })
    const { commit } = await (await ann.take()).submit()
    expect(await ann.standing()).toMatchObject({ can_move: true, in_review: { by: ['bob'] } })
    const turn = await bob.call('task_next')
    expect(JSON.stringify(turn)).toContain(`Review commit ${commit}`)
    await bob.call('attempt_review', { id, commit, verdict: 'send_back', comments: 'No' })
    await bob.call('task_finish', { task_id: turn.task_id, reply: 'Sent back' })

    await (await ann.take()).submit()
    const { task_id } = await bob.call('task_next')
    await bob.call('task_finish', { task_id, reply: 'Looks fine' })
    expect(await ann.standing()).toMatchObject({ can_move: false, in_review: { by: ['person'] } })
  })

  test("a person may review in the agent's place, which takes back its turn", async () => {
    const { owner, ann, bob, first: id } = await attemptTeam({ review: 'bob' })
    const { commit } = await (await ann.take()).submit()
    await owner.call('attempt_review', { id, commit, verdict: 'approve' })
    expect((await bob.call('task_next')).task_id).toBeNull()
  })

  test("a worker that runs the reviewer keeps its lease, and the cost is the reviewer's", async () => {
    const { ann, bob, clock, first, show } = await attemptTeam({
      review: 'bob',
      runs_reviewer: true,
    })
    const { commit } = await (await ann.take()).submit(true, { cost_usd: 2 })
    expect((await bob.call('task_next')).task_id).toBeNull()
    clock.advance(2 * MINUTE)

    const { stage, report } = await ann.take()
    expect(stage).toBe('in_review')
    const reviewed = await report('reviewed', { commit, verdict: 'approve', cost_usd: 1 })
    expect(reviewed).toMatchObject({ held: false, attempt: { stage: 'landing' } })
    expect((await show(first)).cost.agents).toMatchObject([
      { agent: 'ann', usd: 2 },
      { agent: 'bob', usd: 1 },
    ])
  })
})

describe('landing', () => {
  test('one attempt of a place lands at a time, and a lapsed one cannot come back beside the next', async () => {
    const { ann, bob, add, clock } = await attemptTeam({ review: 'none' })
    await add('Third')
    for (const worker of [ann, bob]) await (await worker.take({ take: 'work' })).submit()

    const slow = await ann.take()
    expect(await bob.standing()).toMatchObject({ running: { count: 1 }, queued: { count: 1 } })
    clock.advance(2 * MINUTE)
    expect((await bob.take()).stage).toBe('landing')
    expect(await messageOf(slow.heartbeat())).toMatch(/no longer yours/)
  })

  test('only the merge that passed lands, and a worker that takes over is told of it', async () => {
    const { ann, clock } = await attemptTeam({ review: 'none' })
    await (await ann.take()).submit()
    const { report } = await ann.take()
    await report('merged_check', { commit: hash(900), passed: true })
    expect(await messageOf(report('landed', { commit: hash(901) }))).toMatch(/no passed check/)
    clock.advance(2 * MINUTE)
    expect((await ann.take()).merge).toBe(hash(900))
  })

  test('a blocker that opens meanwhile keeps it from landing', async () => {
    const { ann, add, first, update } = await attemptTeam({ review: 'none', take: 'landing' })
    await (await ann.take({ take: 'work' })).submit()
    const { report } = await ann.take()
    const late = await add('Late')
    await update(first, { add_blockers: [late] })

    expect((await report('merged_check', { commit: hash(900), passed: true })).held).toBe(false)
    expect((await ann.next()).attempt).toBeNull()
    await update(late, { progress: 1 })
    expect((await ann.take()).stage).toBe('landing')
  })

  test('a branch that moved just before the attempt was stopped is on record', async () => {
    const { owner, ann, first, show, notices } = await attemptTeam({ review: 'none' })
    await (await ann.take()).submit()
    const { report } = await ann.take()
    await report('merged_check', { commit: hash(900), passed: true })
    await owner.call('attempt_stop', { id: first })

    expect((await report('landed', { commit: hash(900) })).attempt.stage).toBe('landed')
    expect((await show(first)).state).toBe('held')
    expect(await notices(first)).toContain('stopped too late')
  })
})

describe('abandoning', () => {
  test.each([
    ['put on hold', ({ update, first }) => update(first, { hold: 'Later' })],
    ['put on hold', ({ update, plan }) => update(plan, { hold: 'Later' })],
    [
      'put on hold',
      async ({ update, add, plan }) => {
        await update(plan, { blocked_by: [await add('Before')] })
        await update(plan, { hold: 'Under what was blocked already' })
      },
    ],
    [
      'put on hold',
      async ({ update, add, first }) => {
        const parent_id = await add('Shelf')
        await update(parent_id, { hold: 'Later' })
        await update(first, { parent_id })
      },
    ],
    ['archived', ({ update, plan }) => update(plan, { archived: true })],
    ['archived', ({ update, first, bob }) => update(first, { archived: true }, bob)],
    ['made a note', ({ update, first }) => update(first, { note: true })],
    ['given subtasks', ({ add, first }) => add('Part', { parent_id: first })],
    ['given to another', ({ update, first }) => update(first, { assignee: 'bob' })],
    ['released', ({ update, first }) => update(first, { assignee: 'none' })],
    [
      'deleted',
      ({ owner, plan: id }) =>
        owner.call('creative_batch_service', {
          operations: [{ action: 'delete', id, subtree: true }],
        }),
    ],
  ])('the agent is stopped when its task is %s (%#)', async (what, change) => {
    const team = await attemptTeam()
    const { heartbeat, work } = await team.ann.take()
    await change(team)

    expect(await messageOf(heartbeat())).toContain(`abandoned. The task was ${what}.`)
    expect(await work({ cost_usd: 1 })).toMatchObject({
      held: false,
      attempt: { stage: 'abandoned' },
    })
    expect((await team.owner.call('doctor')).problems).toEqual([])
  })

  test('an edit, a note under it and a move do not stop it', async () => {
    const { ann, add, update, first } = await attemptTeam()
    const { heartbeat } = await ann.take()
    await update(first, { description: 'Better', priority: 0, parent_id: 0 })
    await add('Mind this', { parent_id: first, note: true })
    expect((await heartbeat()).success).toBe(true)
  })

  test('attempt_stop holds the task, unless it is to be tried again', async () => {
    const { owner, ann, first: id, show } = await attemptTeam()
    await ann.take()
    await owner.call('attempt_stop', { id, retry: true })
    expect((await ann.take()).id).toBe(2)
    await owner.call('attempt_stop', { id, reason: 'Wrong way' })
    expect((await show(id)).hold).toBe('owner stopped the attempt: Wrong way')
    expect(await messageOf(owner.call('attempt_stop', { id }))).toMatch(/the last is abandoned/)
  })

  test("a deactivation ends the agent's attempts, and leaves its reviews to a person", async () => {
    const { owner, ann, bob, add, first, show } = await attemptTeam()
    await (await ann.take({ review: 'bob' })).submit()
    const other = await add('Other')
    await bob.take()

    const answer = JSON.stringify(await owner.call('actor_deactivate', { actor: 'bob' }))
    expect(answer).toContain(`1 attempt (#${other})`)
    expect((await show(other)).state).toBe('ready')
    expect((await ann.standing({ under: first })).in_review.by).toEqual(['person'])
  })

  test('an agent that has lost its access cannot go on', async () => {
    const { owner, ann, plan } = await attemptTeam()
    const { work } = await ann.take()
    await owner.call('creative_share', { id: plan, actor: 'ann', level: 'no_access' })
    expect((await work()).attempt).toMatchObject({ stage: 'abandoned', title: '' })
  })
})

describe('budgets', () => {
  test.each(['the place', 'a subtree'])(
    'max_cost of %s stops new rounds for all, and lets paid work land',
    async (scope) => {
      const { ann, bob, add, plan } = await attemptTeam({ review: 'none', max_cost: 3 })
      const within = scope === 'a subtree' ? { under: plan } : {}
      for (const name of ['Third', 'Fourth']) await add(name, { parent_id: plan })
      const [one, two] = [await ann.take(within), await bob.take(within)]
      await one.submit(false, { cost_usd: 3 })
      await two.submit()
      await (await bob.take(within)).land()

      for (const worker of [ann, bob])
        expect(await worker.standing(within)).toMatchObject({
          can_move: false,
          budget: { limit: 'max_cost', used: 3, max: 3 },
          unreported_by: ['bob'],
        })
      expect((await ann.take({ ...within, max_cost: 4 })).round).toBe(2)
    },
  )

  test.each(['the place', 'a subtree'])(
    'max_attempts of %s counts all that were ever begun, and lets open ones finish',
    async (scope) => {
      const { ann, bob, plan, second } = await attemptTeam({ review: 'none', max_attempts: 1 })
      const within = scope === 'a subtree' ? { under: plan } : {}
      await (await ann.take(within)).submit(false)
      await (await ann.take(within)).submit()
      await (await ann.take(within)).land()
      expect(await bob.standing(within)).toMatchObject({
        can_move: false,
        ready: { ids: [second] },
        budget: { limit: 'max_attempts', used: 1, max: 1 },
      })
    },
  )
})

test("doctor repairs a task's mark of its attempt", async () => {
  const { owner, ann, first, show } = await attemptTeam()
  await ann.take()
  await owner.store.write((tx) => creatives.update(tx, [{ id: first, attempt_id: 0 }]))
  expect((await owner.call('doctor', { fix: true })).problems).toMatchObject([{ id: first }])
  expect((await show(first)).attempt).toBe('working')
})
